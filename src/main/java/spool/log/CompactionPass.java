package spool.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import spool.compress.Compression;
import spool.log.LogCheckpoint.Compacted;
import spool.record.RecordBatch;

/**
 * One pass over a log, in short steps that run on disk threads, one at a time. It reads the dirty part to learn the
 * {@link Survivors}, and then copies them, oldest first. That order makes it safe to swap in a part of the work: a
 * tombstone never goes before the values that it deletes.
 */
final class CompactionPass {
    /** What one pass at a time may use, and the next uses again. */
    record Tools(BatchScanner scanner, ByteBuffer output, Compression compression) {
        static Tools allocate(int bufferBytes) {
            return new Tools(
                    new BatchScanner(ByteBuffer.allocateDirect(bufferBytes)),
                    ByteBuffer.allocateDirect(bufferBytes),
                    new Compression());
        }
    }

    /** Flushed segments, the ones that they replace, and what is true of the log afterwards. */
    record Swap(List<Segment> replaced, List<Segment> cleaned, Compacted compacted) {}

    private enum Phase {
        READING_KEYS,
        INSPECTING,
        COPYING,
        DONE
    }

    /** A step reads this many buffers. */
    private static final int BUFFERS_PER_STEP = 16;

    /** A swap comes after this many segments' worth of output, which bounds the extra room that a pass needs. */
    private static final int SEGMENTS_PER_SWAP = 4;

    private final CompactionPlan plan;
    private final List<Segment> segments;
    private final Tools tools;
    private final CheckedBatches batches;
    private final CleanedSegments output;
    private final Survivors survivors;
    private final CompactedTransactions transactions;
    private final BatchFilter filter;
    private final List<Segment> replaced = new ArrayList<>();
    private Phase phase = Phase.READING_KEYS;
    private int index;
    private Swap swap;

    CompactionPass(CompactionPlan plan, LogFiles files, Tools tools, int memoryBytes, long seed) {
        this.plan = plan;
        this.segments = plan.view().segments();
        this.tools = tools;
        this.batches = new CheckedBatches(plan.view(), tools.scanner());
        this.output = new CleanedSegments(files, plan, tools.output());
        this.survivors = new Survivors(plan.dirtyOffset(), plan.limitOffset(), memoryBytes, seed);
        this.transactions = new CompactedTransactions(plan.view(), plan.limitOffset());
        this.filter = new BatchFilter(plan, survivors, transactions, tools.compression());
        this.index =
                segments.size() - plan.view().segmentsFrom(plan.dirtyOffset()).size();
        openForKeys();
    }

    /** Works for a while, and returns a swap if one is ready. Call {@link #onSwappedIn} before the next step. */
    Optional<Swap> step() {
        long stopAtBytes =
                readBytes() + (long) BUFFERS_PER_STEP * tools.output().capacity();
        while (swap == null && readBytes() < stopAtBytes) {
            RecordBatch batch = batches.next();
            switch (phase) {
                case READING_KEYS -> readKeys(batch);
                case INSPECTING -> inspect(batch);
                case COPYING -> copy(batch);
                default -> throw new IllegalStateException("The pass is over");
            }
        }
        return Optional.ofNullable(swap);
    }

    private void openForKeys() {
        if (!survivors.isFull() && segments.get(index).baseOffset() < plan.limitOffset()) {
            batches.open(index, plan.dirtyOffset());
        } else {
            index = 0;
            openForCopy();
        }
    }

    private void readKeys(RecordBatch batch) {
        if (batch == null || survivors.isFull()) {
            index++;
            openForKeys();
        } else if (filter.holdsData(batch)) {
            survivors.add(batch, tools.compression());
        }
    }

    /** A small segment is copied whatever it holds, which merges it with its neighbours. */
    private void openForCopy() {
        boolean isLarge =
                segments.get(index).sizeBytes() > plan.config().segments().maxBytes() / 2;
        phase = isLarge ? Phase.INSPECTING : Phase.COPYING;
        transactions.startSegment();
        batches.open(index, 0);
    }

    /** Looks for a first reason to copy the segment. */
    private void inspect(RecordBatch batch) {
        if (batch == null) {
            output.endSegment();
            onSegmentDone();
        } else if (filter(batch) != batch) {
            phase = Phase.COPYING;
            transactions.restartSegment();
            batches.open(index, 0);
        }
    }

    private void copy(RecordBatch batch) {
        if (batch == null) {
            replaced.add(segments.get(index));
            onSegmentDone();
            return;
        }
        RecordBatch rest = filter(batch);
        if (rest != null) output.add(rest, batch.isControl() ? transactions.abortOf(batch) : null, segments.get(index));
    }

    private RecordBatch filter(RecordBatch batch) {
        return filter.apply(batch, batches.isAtLastBatch() && isInLastSegment());
    }

    private boolean isInLastSegment() {
        return segments.get(index + 1).baseOffset() >= survivors.endOffset();
    }

    private void onSegmentDone() {
        boolean isLast = isInLastSegment();
        index++;
        if (isLast
                || output.sizeBytes()
                        >= (long) SEGMENTS_PER_SWAP * plan.config().segments().maxBytes()) {
            Compacted before = plan.view().compacted();
            Compacted after = before.withSparseOffset(
                    Math.max(before.sparseOffset(), segments.get(index).baseOffset()));
            swap = new Swap(List.copyOf(replaced), output.finish(), isLast ? filter.result(after) : after);
        }
        if (isLast) {
            phase = Phase.DONE;
        } else {
            openForCopy();
        }
    }

    void onSwappedIn() {
        swap = null;
        replaced.clear();
        output.onSwappedIn();
    }

    boolean isDone() {
        return phase == Phase.DONE;
    }

    long readBytes() {
        return batches.readBytes();
    }

    /** Removes the files that have not been swapped in. */
    void discard() {
        output.discard();
    }
}
