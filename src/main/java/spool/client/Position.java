package spool.client;

import spool.record.RecordBatch;

/**
 * A place in a partition, as a group commits it.
 *
 * @param offset that of the next record to read
 * @param leaderEpoch that of the record before it, if known, by which a later truncation can be noticed
 */
public record Position(long offset, int leaderEpoch) {
    public static Position at(long offset) {
        return new Position(offset, RecordBatch.NO_LEADER_EPOCH);
    }
}
