package spool.replica;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import spool.protocol.ErrorCode;

/** A wish to move a partition's start offset up. Exactly one of its two callbacks runs, on the partition's worker. */
public record Deletion(long offset, int timeoutMs, LongConsumer onDeleted, Consumer<ErrorCode> onRefused) {
    /** As an offset: all that is committed. */
    public static final long HIGH_WATERMARK = -1;
}
