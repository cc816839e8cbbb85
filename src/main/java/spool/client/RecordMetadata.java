package spool.client;

import spool.protocol.TopicPartition;

/** Where a record was written. The offset is {@link #NO_OFFSET} if the broker did not say, as with {@code acks=0}. */
public record RecordMetadata(TopicPartition partition, long offset) {
    public static final long NO_OFFSET = -1;
}
