/**
 * The codecs that a batch's records may be compressed with.
 *
 * <p><b>Owns:</b> turning bytes into fewer bytes and back. It knows nothing of batches.
 *
 * <p><b>Threads:</b> a {@link spool.compress.Compression} reuses its buffers, so each thread has its own.
 *
 * <p><b>Promises:</b> any input ends in a result or a {@link spool.compress.DecompressionException}, within the memory
 * that the caller allows.
 *
 * <p><b>In Kafka:</b> {@code org.apache.kafka.common.compress}.
 */
package spool.compress;
