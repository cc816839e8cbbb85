/**
 * Measures Spool and Apache Kafka, one after the other, under the same load. {@code docs/performance.md} has the
 * method.
 *
 * <p><b>Owns:</b> the rows (what is asked of a broker), the columns (which broker, set up how) and the table.
 *
 * <p><b>Threads:</b> one, apart from those inside Kafka's Java clients.
 *
 * <p><b>Promises:</b> a write counts only once it is acknowledged and has been read back. The load is made with
 * Kafka's classes and none of Spool's, so it cannot share a mistake or a shortcut with the broker.
 *
 * <p><b>Read first:</b> {@link spool.bench.Rows}, then {@link spool.bench.Benchmark}.
 *
 * <p><b>In Kafka:</b> {@code ProducerPerformance} and {@code EndToEndLatency}.
 */
package spool.bench;
