/**
 * The quorum: one log, with one leader for each epoch, whose committed records are never lost.
 *
 * <p><b>Owns:</b> the metadata log, its voters and its elections. It does not know what the records mean.
 *
 * <p><b>Threads:</b> all of it runs on one reactor. Flushes happen elsewhere, and come back as events.
 *
 * <p><b>Promises:</b> an epoch is on disk before it is used. A record is committed once a majority of the voters have
 * flushed it, and a record of the leader's own epoch. A lone node is a quorum of one.
 *
 * <p><b>In Kafka:</b> {@code KafkaRaftClient} and {@code QuorumState}.
 */
package spool.raft;
