/**
 * Decides how each transaction ends, and sees to it that every partition in it finds out.
 *
 * <p><b>Owns:</b> each transactional id's producer id and epoch, its transaction's partitions and outcome, timeouts,
 * and the sending of markers. What a marker does to a partition belongs to {@code log} and {@code replica}, and what it
 * does to a group's offsets to {@code group}.
 *
 * <p><b>Threads:</b> an id belongs to the worker of its shard. Calls to other brokers leave from one reactor.
 *
 * <p><b>Promises:</b> a partition is in the committed list before it stores a transaction's first record. The outcome
 * is committed before any marker is sent, and every marker is committed before the id's next transaction begins.
 *
 * <p><b>Read first:</b> {@link spool.transaction.Transaction}, then {@link spool.transaction.TransactionShard} and
 * {@code MarkerDelivery}. {@code TransactionStoriesTest} shows them at work.
 *
 * <p><b>In Kafka:</b> {@code TransactionCoordinator}, {@code TransactionMarkerChannelManager} and {@code
 * AddPartitionsToTxnManager}. Kafka turns a request away while the last transaction's markers are being written, and
 * somebody tries again on a timer. Here it is held, and woken by the last marker.
 */
package spool.transaction;
