/**
 * Other people's clients and tools, used as their users use them: Kafka's Java clients and commands, {@code kcat}
 * (librdkafka) and {@code kafka-python}.
 *
 * <p><b>Read first:</b> {@code OneRecordsPathTest}.
 */
package spool.interop.clients;
