/**
 * This broker's copies of partitions, and the decision of which records consumers may see.
 *
 * <p><b>Owns:</b> the high watermark, and the produce requests that wait for it.
 *
 * <p><b>Threads:</b> a partition's state belongs to its {@link spool.replica.Worker}. After each change it publishes an
 * immutable {@link spool.replica.ReplicaView}, through which any worker can answer a fetch. Nothing here locks or
 * blocks; a finished flush arrives as an event.
 *
 * <p><b>Promises:</b> a leader's high watermark never retreats within its epoch, and advances only over records that
 * every in-sync replica has flushed.
 *
 * <p><b>Read first:</b> {@link spool.replica.Replica}, then {@code LeaderReplica}.
 *
 * <p><b>In Kafka:</b> {@code ReplicaManager}, {@code Partition} and {@code DelayedProduce}. Kafka shares this state
 * between threads under locks; one thread owns ours, which makes it replayable.
 */
package spool.replica;
