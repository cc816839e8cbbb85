/**
 * Tests of the built jar, as a child process, with other people's clients and tools. This package has what they share.
 *
 * <p><b>Promises:</b> what a test expects is what Apache Kafka does, unless it calls {@code Brokers.assumeSpool}. To
 * check that, run the tests against Kafka: {@code make interop-test TEST_FLAGS=-Dspool.subject=kafka}.
 *
 * <p><b>Read first:</b> {@link spool.interop.Brokers}, then {@link spool.interop.Topic}.
 */
package spool.interop;
