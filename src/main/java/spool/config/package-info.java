/**
 * Every setting, declared once: its name, type, default and meaning.
 *
 * <p><b>Owns:</b> reading a properties file, checking each value, working out what follows from them, and which can
 * change while a node runs ({@link spool.config.LiveSettings}).
 *
 * <p><b>Threads:</b> everything here is immutable.
 *
 * <p><b>Promises:</b> names are Kafka's. A bad or misspelt setting, or a security setting that can't be honoured, is a
 * {@link spool.runtime.Refusal} that names it.
 *
 * <p><b>Read first:</b> {@link spool.config.BrokerSettings} and {@link spool.config.TopicSettings}.
 *
 * <p><b>In Kafka:</b> {@code ConfigDef}, {@code KafkaConfig} and {@code LogConfig}.
 */
package spool.config;
