/**
 * Runs brokers and other programs as child processes, for the interop tests and the benchmark.
 *
 * <p><b>Owns:</b> the processes that it starts, their loopback ports and their temporary directories. It uses neither
 * JUnit nor any class of Spool's or Kafka's, and reads {@code /proc} for memory figures.
 *
 * <p><b>Threads:</b> every call blocks its caller, under a deadline. Drive each object from one thread at a time.
 *
 * <p><b>Promises:</b> no child outlives this JVM, even when the JVM is killed. A failure carries the child's output.
 *
 * <p><b>Read first:</b> {@link spool.harness.Cluster}, then {@link spool.harness.Command}. {@code HarnessTest} shows
 * them at work.
 *
 * <p><b>In Kafka:</b> {@code KafkaClusterTestKit}, which runs its nodes inside the test's JVM and so cannot kill one.
 */
package spool.harness;
