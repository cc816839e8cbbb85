package spool.log;

import spool.config.TopicConfig;
import spool.protocol.PartitionId;
import spool.protocol.TopicPartition;
import spool.runtime.Loop;

/**
 * Which log is meant, and how it is kept.
 *
 * @param owner the one thread that will write to it
 */
public record LogSpec(PartitionId id, TopicPartition name, Loop owner, TopicConfig config) {}
