package spool.log;

import java.util.Arrays;
import spool.compress.Compression;
import spool.config.TopicSettings;
import spool.log.LogCheckpoint.Compacted;
import spool.record.BatchRewriter;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/** The rules of compaction: what is left of each batch. Going over a segment twice gives the same answers. */
final class BatchFilter {
    private final CompactionPlan plan;
    private final Survivors survivors;
    private final CompactedTransactions transactions;
    private final Compression compression;
    private final BatchRewriter rewriter;
    private final long newHorizonMs;
    private final long[] epochOffsets;
    private long nextHorizonMs = Long.MAX_VALUE;
    private long heldOffset;

    BatchFilter(CompactionPlan plan, Survivors survivors, CompactedTransactions transactions, Compression compression) {
        this.transactions = transactions;
        this.plan = plan;
        this.survivors = survivors;
        this.compression = compression;
        this.rewriter = new BatchRewriter(compression);
        // Halved, so that the records' times can still be told as differences from it.
        this.newHorizonMs =
                plan.wallMs() + Math.min(plan.config().get(TopicSettings.DELETE_RETENTION_MS), Long.MAX_VALUE / 2);
        this.epochOffsets = plan.view().epochs().starts().stream()
                .mapToLong(LogCheckpoint.EpochStart::startOffset)
                .toArray();
    }

    /** Whether a batch's records replace earlier ones. A marker's key is not a user's key, however alike they look. */
    boolean holdsData(RecordBatch batch) {
        return !batch.isControl() && transactions.abortOf(batch) == null;
    }

    /**
     * Returns the batch itself if all of it stays, null if none does, or else a copy.
     *
     * @param isLast of the part of the log that is being compacted
     */
    RecordBatch apply(RecordBatch batch, boolean isLast) {
        if (batch.baseOffset() >= survivors.endOffset()) return batch;
        if (batch.isControl()) return filterMarker(batch, isLast);
        RecordBatch rest = holdsData(batch) ? filterData(batch) : null;
        if (rest == null && (isLast || headerMatters(batch))) {
            rest = batch.recordCount() == 0 ? batch : rewriter.start(batch).build();
        }
        if (rest != null) transactions.onKept(batch);
        return rest;
    }

    /**
     * A replica that copies this log learns the producers' sequences and the leaders' epochs from headers alone. The
     * last header stays as well, for without it a consumer could never reach the end.
     */
    private boolean headerMatters(RecordBatch batch) {
        return Arrays.binarySearch(plan.producerOffsets(), batch.lastOffset()) >= 0
                || Arrays.binarySearch(epochOffsets, batch.baseOffset()) >= 0;
    }

    /** A marker outlives its transaction's batches, and then expires like a tombstone. */
    private RecordBatch filterMarker(RecordBatch batch, boolean isLast) {
        if (transactions.end(batch)) return batch;
        if (batch.hasDeleteHorizon()) {
            return isLast || headerMatters(batch) || !hasExpired(batch, batch.lastOffset()) ? batch : null;
        }
        rewriter.start(batch);
        for (RecordCursor record = batch.records(compression); record.next(); ) rewriter.keep(record);
        return startExpiry();
    }

    private RecordBatch filterData(RecordBatch batch) {
        long startOffset = plan.view().startOffset();
        if (batch.lastOffset() < startOffset || survivors.surelyIncludesNoneOf(batch)) return null;
        if (survivors.surelyIncludesAllOf(batch)) return batch;
        boolean keepsTombstone = false;
        rewriter.start(batch);
        for (RecordCursor record = batch.records(compression); record.next(); ) {
            if (record.offset() < startOffset || !survivors.includes(record)) continue;
            if (!record.hasValue() && hasExpired(batch, record.offset())) continue;
            keepsTombstone |= !record.hasValue();
            rewriter.keep(record);
        }
        if (rewriter.keptCount() == 0) return null;
        if (keepsTombstone && !batch.hasDeleteHorizon() && batch.lastOffset() < survivors.endOffset()) {
            return startExpiry();
        }
        return rewriter.keptCount() == batch.recordCount() ? batch : rewriter.build();
    }

    /** The time is kept in the batch, since neither a producer's clock nor a file's date can be trusted with it. */
    private RecordBatch startExpiry() {
        nextHorizonMs = Math.min(nextHorizonMs, newHorizonMs);
        return rewriter.buildWithDeleteHorizon(newHorizonMs);
    }

    /**
     * Age is not enough. A replica that was away may hold the old value, and would keep it if it missed this record.
     */
    private boolean hasExpired(RecordBatch batch, long offset) {
        if (!batch.hasDeleteHorizon()) return false;
        if (batch.baseTimestamp() > plan.wallMs()) {
            nextHorizonMs = Math.min(nextHorizonMs, batch.baseTimestamp());
            return false;
        }
        if (offset < plan.removableOffset()) return true;
        heldOffset = Math.max(heldOffset, offset + 1);
        return false;
    }

    /** What is true of the log once every batch has been through. */
    Compacted result(Compacted before) {
        return before.withOffset(Math.max(before.offset(), survivors.endOffset()))
                .withNextHorizonMs(nextHorizonMs)
                .withHeldOffset(heldOffset);
    }
}
