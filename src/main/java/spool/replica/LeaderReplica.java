package spool.replica;

import spool.log.Log;
import spool.log.LogCheckpoint.ProducerBatch;
import spool.metadata.MetadataRecord.PartitionState;
import spool.record.RecordBatch;

/** A replica for as long as it leads in one epoch: it takes appends, and moves the high watermark. */
final class LeaderReplica {
    private final Worker worker;
    private final Log log;
    private final long epochStartOffset;
    private final PendingAcks awaitingWrite;
    private final PendingAcks awaitingCommit;
    private PartitionState state;

    LeaderReplica(Worker worker, Log log, PartitionState state) {
        this.worker = worker;
        this.log = log;
        this.state = state;
        this.epochStartOffset = log.endOffset();
        this.awaitingWrite = new PendingAcks(worker.loop());
        this.awaitingCommit = new PendingAcks(worker.loop());
    }

    /** @throws ApiException having stored nothing */
    void append(Append append) {
        RecordBatch batch = append.batch(worker, log.config());
        ProducerBatch original = log.producers()
                .admit(batch, log.endOffset() == 0 || state.replicas().size() > 1);
        if (original != null) {
            // A retry gets the first try's answer, and no sooner than the first try would have.
            acknowledge(append, original.baseOffset(), original.lastOffset(), original.maxTimestamp());
            return;
        }
        log.append(batch, state.leaderEpoch());
        acknowledge(append, batch.baseOffset(), batch.lastOffset(), batch.maxTimestamp());
    }

    private void acknowledge(Append append, long baseOffset, long lastOffset, long maxTimestamp) {
        long appendTimeMs = log.config().appends().usesLogAppendTime() ? maxTimestamp : RecordBatch.NO_TIMESTAMP;
        var stored = new Append.Stored(baseOffset, appendTimeMs, log.view().startOffset());
        boolean needsCommit = append.acks() == Acks.ALL;
        if (lastOffset < (needsCommit ? log.highWatermark() : writtenOffset())) {
            append.onStored(stored);
        } else {
            (needsCommit ? awaitingCommit : awaitingWrite).add(append, stored, lastOffset + 1);
        }
    }

    void update(PartitionState newState) {
        state = newState;
    }

    void advanceHighWatermark() {
        long safeOffset = log.config().appends().cachesWrites() ? log.view().endOffset() : log.flushedOffset();
        if (safeOffset > log.highWatermark()) log.setHighWatermark(safeOffset);
    }

    /** Call this after publishing the view, so that whoever is told of a record can also fetch it. */
    void answerProducers() {
        awaitingWrite.completeUpTo(writtenOffset());
        awaitingCommit.completeUpTo(log.highWatermark());
    }

    private long writtenOffset() {
        return log.config().appends().flushesBeforeLeaderAck()
                ? log.flushedOffset()
                : log.view().endOffset();
    }

    /** The next leader may give these offsets to other records, so nothing that waits can be acknowledged now. */
    void resign() {
        awaitingWrite.refuseAll(Replica.notLeader());
        awaitingCommit.refuseAll(Replica.notLeader());
    }

    int leaderEpoch() {
        return state.leaderEpoch();
    }

    long epochStartOffset() {
        return epochStartOffset;
    }
}
