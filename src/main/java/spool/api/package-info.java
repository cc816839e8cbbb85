/**
 * One handler for each kind of request. A handler translates between the wire and the object that owns the rule.
 *
 * <p><b>Owns:</b> the table of what is served, the differences between a request's versions, and fetch sessions.
 *
 * <p><b>Threads:</b> a handler runs on its connection's worker, unless all it does is pass the request to the workers
 * that own its partitions: then it runs on the reactor, and saves a hop.
 *
 * <p><b>Promises:</b> only what is in the table is advertised. A reply echoes every item that was asked about, whether
 * it succeeded or not.
 *
 * <p><b>Read first:</b> {@link spool.api.BrokerApis}, then {@code ProduceHandler} and {@code FetchHandler}.
 *
 * <p><b>In Kafka:</b> {@code KafkaApis}, {@code FetchSession} and {@code DelayedFetch}.
 */
package spool.api;
