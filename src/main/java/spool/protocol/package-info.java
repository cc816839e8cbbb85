/**
 * The bytes of a request and of a response.
 *
 * <p><b>Owns:</b> the wire's primitive types, headers and error codes. Each API ({@code Produce}, {@code Fetch} and so
 * on) is generated into this package from its file in {@code src/main/schema}, as a pair of immutable records. Build
 * one from its {@code DEFAULT} with the {@code with} methods, so that a field that is left alone has the schema's
 * value.
 *
 * <p><b>Threads:</b> messages are immutable, but a {@link spool.protocol.Payload} that was read is a view of its frame.
 *
 * <p><b>Promises:</b> no length or count is trusted until it has been checked against the bytes that are there. Unknown
 * tags, and bytes after the last field, are ignored.
 *
 * <p><b>Read first:</b> {@code Produce.schema}, then {@link spool.protocol.Api}.
 *
 * <p><b>In Kafka:</b> {@code ApiKeys}, {@code Errors} and the generated {@code ProduceRequestData} and its kin.
 */
package spool.protocol;
