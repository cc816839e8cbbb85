/**
 * Record batches (magic 2), which are the same bytes in a producer, on the wire and on disk.
 *
 * <p><b>Owns:</b> the layout of a batch and of the records in it, as views that copy nothing, and a builder.
 *
 * <p><b>Threads:</b> a view belongs to whoever holds its buffer.
 *
 * <p><b>Promises:</b> bytes that are not a batch end in a {@link spool.record.MalformedBatchException}, and never in an
 * allocation of a size that they claim.
 *
 * <p><b>Read first:</b> {@link spool.record.RecordBatch}, then {@link spool.record.RecordCursor}.
 *
 * <p><b>In Kafka:</b> {@code DefaultRecordBatch}, {@code DefaultRecord} and {@code MemoryRecordsBuilder}.
 */
package spool.record;
