package spool.replica;

import java.util.function.Consumer;
import spool.log.Log;
import spool.log.LogCheckpoint.ProducerBatch;
import spool.log.LogCheckpoint.TransactionSpan;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.TopicNames;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.RecordBatch;

/** A replica for as long as it leads in one epoch: it takes appends, and moves the high watermark. */
final class LeaderReplica {
    private final Worker worker;
    private final Log log;
    private final int leaderEpoch;
    private final long epochStartOffset;
    private final boolean mayHaveMoved;
    private final InSyncReplicas inSync;
    private final PendingAcks awaitingWrite;
    private final PendingAcks awaitingCommit;
    private final TransactionGate gate = new TransactionGate();
    private final PendingDeletions deletions;

    LeaderReplica(Host host, Worker worker, Log log, PartitionState state) {
        this.worker = worker;
        this.log = log;
        this.leaderEpoch = state.leaderEpoch();
        this.epochStartOffset = log.endOffset();
        this.mayHaveMoved = host.image().get().brokers().size() > 1;
        this.inSync = new InSyncReplicas(host, worker.loop(), log, state, epochStartOffset);
        this.awaitingWrite = new PendingAcks(worker.loop());
        this.awaitingCommit = new PendingAcks(worker.loop());
        this.deletions = new PendingDeletions(worker.loop(), log, inSync, epochStartOffset);
    }

    /** @throws ApiException having stored nothing */
    void append(Append append) {
        requireReplicasFor(append);
        RecordBatch batch = append.batch(worker, log.config());
        if (batch.isTransactional()) {
            gate.pass(batch.producerId(), new TransactionalWrite(this, append, batch));
        } else {
            store(append, batch);
        }
    }

    private void requireReplicasFor(Append append) {
        if (append.acks() == Acks.ALL && !inSync.areEnough()) throw tooFew(ErrorCode.NOT_ENOUGH_REPLICAS);
    }

    /** @throws ApiException having stored nothing */
    void store(Append append, RecordBatch batch) {
        ProducerBatch original = admit(batch);
        if (original != null) {
            // A retry gets the first try's answer, and no sooner than the first try would have.
            acknowledge(append, original.baseOffset(), original.lastOffset(), original.maxTimestamp());
            return;
        }
        if (!log.claimRoom(batch.sizeBytes(), TopicNames.isInternal(log.name().topic()))) {
            throw new ApiException(
                    ErrorCode.KAFKA_STORAGE_ERROR, log.directory().space().whyFull());
        }
        log.append(batch, leaderEpoch);
        acknowledge(append, batch.baseOffset(), batch.lastOffset(), batch.maxTimestamp());
    }

    private ProducerBatch admit(RecordBatch batch) {
        boolean hasPeers = mayHaveMoved || inSync.hasFollowers();
        return log.producers().admit(batch, hasPeers || batch.isTransactional() || log.endOffset() == 0);
    }

    boolean wouldOpenTransaction(RecordBatch batch) {
        TransactionSpan open = log.producers().transactions().openSpanOf(batch.producerId());
        if (open != null && open.epoch() == batch.producerEpoch()) return false;
        try {
            return admit(batch) == null;
        } catch (ApiException refusal) {
            return false; // It is refused again when its turn comes.
        }
    }

    /** @throws ApiException having stored nothing */
    void appendMarker(Verdict verdict, Consumer<ErrorCode> onDone) {
        long producerId = verdict.marker().producerId();
        TransactionSpan last = log.producers().transactions().lastEndedBy(producerId);
        var append =
                new MarkerAppend(verdict.markerAfter(log.producers().epochOf(producerId), last.markerNumber()), onDone);
        requireReplicasFor(append);
        long offset = last.markerOffset();
        if (append.marker() != null) {
            offset = log.endOffset();
            log.append(append.batch(worker, log.config()), leaderEpoch);
            gate.onMarkerWritten(verdict);
        }
        acknowledge(append, offset, offset, RecordBatch.NO_TIMESTAMP);
    }

    void refuseHeldWrites() {
        gate.refuseAll(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }

    private void acknowledge(Append append, long baseOffset, long lastOffset, long maxTimestamp) {
        long appendTimeMs = log.config().appends().usesLogAppendTime() ? maxTimestamp : RecordBatch.NO_TIMESTAMP;
        var stored = new Append.Stored(baseOffset, appendTimeMs, log.view().startOffset());
        boolean needsCommit = append.acks() == Acks.ALL;
        if (!needsCommit) log.writeThrough();
        if (lastOffset < (needsCommit ? log.highWatermark() : writtenOffset())) {
            append.onStored(stored);
        } else {
            (needsCommit ? awaitingCommit : awaitingWrite).add(append, stored, lastOffset + 1);
        }
    }

    /** Call it after every change to the log, the followers or the partition's state. */
    void advance() {
        long safeOffset = inSync.flushedByAll();
        if (safeOffset > log.highWatermark() && inSync.areEnough()) log.setHighWatermark(safeOffset);
        log.compaction().setCompactedEverywhere(inSync.compactedByFollowers());
        inSync.review();
    }

    /** Call this after publishing the view, so that whoever is told of a record can also fetch it. */
    void answerProducers() {
        awaitingWrite.completeUpTo(writtenOffset());
        awaitingCommit.completeUpTo(log.highWatermark());
        deletions.answer();
        if (!inSync.areEnough()) awaitingCommit.refuseAll(tooFew(ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND));
    }

    private ApiException tooFew(ErrorCode code) {
        return new ApiException(code, "Fewer replicas of " + log.name() + " are in sync than min.insync.replicas");
    }

    private long writtenOffset() {
        return log.config().appends().flushesBeforeLeaderAck()
                ? log.flushedOffset()
                : log.view().endOffset();
    }

    /** The next leader may give these offsets to other records, so nothing that waits can be acknowledged now. */
    void resign() {
        inSync.close();
        refuseHeldWrites();
        deletions.refuseAll();
        awaitingWrite.refuseAll(Replica.notLeader());
        awaitingCommit.refuseAll(Replica.notLeader());
    }

    PendingDeletions deletions() {
        return deletions;
    }

    InSyncReplicas inSync() {
        return inSync;
    }

    long epochStartOffset() {
        return epochStartOffset;
    }
}
