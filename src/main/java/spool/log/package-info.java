/**
 * Keeps batches in files, and makes them durable.
 *
 * <p><b>Owns:</b> each partition's segments, indexes, leader epochs, producers and open transactions; and each
 * directory's journal, checkpoints, reserve and health. It also has recovery, retention, compaction, and the moving of
 * a log to another directory.
 *
 * <p><b>Threads:</b> a {@link spool.log.Log} has one writer, its <i>owner</i>, which is the partition's worker. It
 * publishes an immutable {@link spool.log.LogView} that any thread may read. Each {@link spool.log.LogStore} has a
 * commit loop, which writes the journal and hands other flushes to the disk threads. No worker waits for a flush.
 *
 * <p><b>Promises:</b> whatever lies below {@link spool.log.Log#flushedOffset} survives a power cut. Recovery cuts a
 * torn tail only above that point; damage below it takes the partition offline, with its batches untouched. A flush
 * that has failed is never tried again.
 *
 * <p><b>Read first:</b> {@link spool.log.Log}, and then whichever path you came for.
 *
 * <ul>
 *   <li>A write: {@code SegmentWriter}, {@code SegmentFile}, {@code Committer}, {@code Journal}, {@code Checkpointer}.
 *   <li>A read: {@link spool.log.LogReader}, {@code Segment}, {@code Index}, {@link spool.log.ColdReads}.
 *   <li>A start: {@link spool.log.LogDirs}, {@code StoreRecovery}, {@code LogRecovery}.
 *   <li>Compaction: {@link spool.log.Compaction} says when, {@code CompactionPass} how, {@code BatchFilter} what stays.
 *   <li>A disk in trouble: {@link spool.log.DiskSpace}, {@link spool.log.DirectoryHealth}, {@link spool.log.Salvage}.
 * </ul>
 *
 * {@code PowerCutScenarioTest} cuts the power at every file operation in turn.
 *
 * <p><b>In Kafka:</b> {@code UnifiedLog}, {@code LogSegment}, {@code AbstractIndex}, {@code ProducerStateManager},
 * {@code LogLoader} and {@code LogCleaner}. Kafka has no journal, since by default it does not flush.
 */
package spool.log;
