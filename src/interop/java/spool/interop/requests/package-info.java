/**
 * Requests that no well-behaved client sends on demand, and details of replies that some client depends on.
 *
 * <p>These tests speak through Spool's own message classes, which {@code SchemaTest} holds against Kafka's.
 *
 * <p><b>Read first:</b> {@code BadBatchTest}.
 */
package spool.interop.requests;
