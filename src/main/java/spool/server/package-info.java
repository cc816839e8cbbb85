/**
 * Builds a node from its settings, starts it and stops it.
 *
 * <p><b>Owns:</b> the wiring, and the order: directories and ports first, so that a mistake is reported at once; then
 * the quorum; then the broker, which registers, recovers its logs, and only then accepts clients.
 *
 * <p><b>Threads:</b> starting and stopping run on the quorum's reactor.
 *
 * <p><b>Read first:</b> {@link spool.server.Node}.
 *
 * <p><b>In Kafka:</b> {@code KafkaRaftServer}, {@code BrokerServer} and {@code ControllerServer}.
 */
package spool.server;
