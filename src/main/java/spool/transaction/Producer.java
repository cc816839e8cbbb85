package spool.transaction;

import spool.record.RecordBatch;

/** The id and epoch under which a producer writes. */
public record Producer(long id, int epoch) {
    public static final Producer NONE = new Producer(RecordBatch.NO_PRODUCER_ID, RecordBatch.NO_PRODUCER_EPOCH);

    Producer bumped() {
        return isExhausted() ? this : new Producer(id, epoch + 1);
    }

    /** No producer is given the last epoch. It is kept for the markers that fence the one before it. */
    boolean isExhausted() {
        return epoch == Short.MAX_VALUE;
    }
}
