/**
 * Keeps batches in files, and makes them durable.
 *
 * <p><b>Owns:</b> each partition's segments, indexes, leader epochs and producer state; and each directory's journal,
 * checkpoints and recovery. It also has the rules of retention and compaction.
 *
 * <p><b>Threads:</b> a {@link spool.log.Log} has one writer, its partition's worker, and publishes an immutable
 * {@link spool.log.LogView} that any thread may read. Each {@link spool.log.LogStore} has a commit loop, which writes
 * the journal and hands other flushes to the disk threads. No worker waits for a flush.
 *
 * <p><b>Promises:</b> whatever lies below {@link spool.log.Log#flushedOffset} survives a power cut. Recovery cuts a
 * torn tail only above that point; damage below it takes the partition offline, with its files untouched.
 *
 * <p><b>Read first:</b> {@link spool.log.Log}, then {@code Committer}, {@code Checkpointer} and {@code LogRecovery}.
 * For compaction, {@code CompactionPass} and {@code BatchFilter}.
 *
 * <p><b>In Kafka:</b> {@code UnifiedLog}, {@code LogSegment}, {@code AbstractIndex}, {@code ProducerStateManager} and
 * {@code LogLoader}. Kafka has no journal, since by default it does not flush.
 */
package spool.log;
