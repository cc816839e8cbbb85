package spool.client;

import java.util.List;
import spool.protocol.TopicPartition;
import spool.record.Header;

/** A record that was read. Its key and value may be null. */
public record ConsumerRecord(
        TopicPartition partition,
        long offset,
        int leaderEpoch,
        long timestamp,
        boolean hasLogAppendTime,
        byte[] key,
        byte[] value,
        List<Header> headers) {}
