package spool.record;

/** A name and a value that travel with a record. The value may be null. */
public record Header(String key, byte[] value) {}
