package spool.client;

/** Where a consumer starts when it has no position, or one that is not in the log. */
public enum OffsetReset {
    EARLIEST,
    LATEST,
    /** Nowhere: the poll fails. */
    NONE;

    /** The timestamp by which ListOffsets knows this end of the log. */
    public long timestamp() {
        return this == EARLIEST ? -2 : -1;
    }
}
