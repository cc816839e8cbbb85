/**
 * Holds Spool's messages and record batches against those of {@code kafka-clients}, byte for byte, with no broker.
 *
 * <p><b>Promises:</b> an API is covered as soon as it has a schema file. Random values come from fixed seeds.
 *
 * <p><b>Read first:</b> {@code SchemaTest}, then {@code RandomMessages}.
 */
package spool.interop.formats;
