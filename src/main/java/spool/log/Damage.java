package spool.log;

/**
 * A log's files lack something that was durable.
 *
 * @param message names the file, and the position if there is one
 * @param endOffset where the log should end
 */
public record Damage(String message, long endOffset) {}
