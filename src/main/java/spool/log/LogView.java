package spool.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import spool.log.LogCheckpoint.Compacted;
import spool.protocol.Payload;
import spool.record.RecordBatch;
import spool.runtime.DiskFile;

/** A log as it was after one of its writes. It never changes, so any thread can read through it with no lock. */
public final class LogView {
    private final List<Segment> segments;
    private final LeaderEpochs epochs;
    private final Compacted compacted;
    private final long startOffset;
    private final long endOffset;
    private final long appendedBytes;
    private final int lastSegmentBytes;
    private final long lastSegmentMaxTimestamp;

    LogView(
            List<Segment> segments,
            LeaderEpochs epochs,
            Compacted compacted,
            long startOffset,
            long endOffset,
            long appendedBytes) {
        this.segments = segments;
        this.epochs = epochs;
        this.compacted = compacted;
        this.startOffset = startOffset;
        this.endOffset = endOffset;
        this.appendedBytes = appendedBytes;
        this.lastSegmentBytes = segments.isEmpty() ? 0 : lastSegment().sizeBytes();
        this.lastSegmentMaxTimestamp =
                segments.isEmpty() ? RecordBatch.NO_TIMESTAMP : lastSegment().maxTimestamp();
    }

    public long startOffset() {
        return startOffset;
    }

    /** The offset that the next record will get. */
    public long endOffset() {
        return endOffset;
    }

    public LeaderEpochs epochs() {
        return epochs;
    }

    public LeaderEpochs.End endOfEpoch(int epoch) {
        return epochs.endOf(epoch, endOffset);
    }

    /** Empty if a log that ends at this offset, with a record of this epoch, is a part of this one. */
    public Optional<LeaderEpochs.End> divergence(int lastEpoch, long offset) {
        LeaderEpochs.End end = lastEpoch < 0 ? new LeaderEpochs.End(lastEpoch, endOffset) : endOfEpoch(lastEpoch);
        return end.epoch() < lastEpoch || end.offset() < offset ? Optional.of(end) : Optional.empty();
    }

    /** How far every replica must compact before this one can drop its expired tombstones. */
    public long awaitedOffset() {
        return compacted.heldOffset();
    }

    /** Where the batch after a range of this log begins. There must be one. */
    public long offsetAfter(Payload.InFile range) {
        int index = segments.size() - 1;
        while (segments.get(index).file() != range.file()) index--;
        long end = range.start() + range.sizeBytes();
        if (end == sizeOf(segments.get(index))) return segments.get(index + 1).baseOffset();
        var baseOffset = ByteBuffer.allocate(Long.BYTES);
        range.file().read(baseOffset, end);
        return baseOffset.getLong(0);
    }

    /** The aborted transactions that have a record or their marker in a range, in the order of their first offsets. */
    public List<AbortedTransaction> abortedBetween(long fromOffset, long toOffset) {
        var found = new ArrayList<AbortedTransaction>();
        for (Segment segment : segmentsFrom(fromOffset)) {
            if (!segment.abortIndex().collect(fromOffset, toOffset, found)) break;
        }
        found.sort(Comparator.comparingLong(AbortedTransaction::firstOffset));
        return found;
    }

    /** False only if {@link #abortedBetween} would find nothing from this offset on. It reads no file. */
    public boolean mayHaveAbortsFrom(long offset) {
        for (Segment segment : segmentsFrom(offset)) {
            if (segment.abortIndex().entries() > 0) return true;
        }
        return false;
    }

    public long maxTimestamp() {
        long latest = RecordBatch.NO_TIMESTAMP;
        for (Segment segment : segments) latest = Math.max(latest, maxTimestampOf(segment));
        return latest;
    }

    /** Compaction may have left gaps between the batches below this offset, and has left none above it. */
    public long sparseOffset() {
        return compacted.sparseOffset();
    }

    /** Of all its segments. */
    public long sizeBytes() {
        return segments.stream().mapToLong(this::sizeOf).sum();
    }

    Compacted compacted() {
        return compacted;
    }

    /** Where the records begin that compaction has yet to see. */
    long dirtyOffset() {
        return Math.max(compacted.offset(), startOffset);
    }

    long latestGeneration() {
        return segments.stream().mapToLong(Segment::generation).max().orElse(0);
    }

    /** Empty until the first append: a partition that was never written to has no files. */
    List<Segment> segments() {
        return segments;
    }

    Segment segmentOf(DiskFile file) {
        return segments.stream()
                .filter(segment -> segment.file() == file)
                .findFirst()
                .orElseThrow();
    }

    Segment lastSegment() {
        return segments.get(segments.size() - 1);
    }

    /** Counts from when the log was opened. The difference between two views is what was written between them. */
    long appendedBytes() {
        return appendedBytes;
    }

    int sizeOf(Segment segment) {
        return segment == lastSegment() ? lastSegmentBytes : segment.sizeBytes();
    }

    long maxTimestampOf(Segment segment) {
        return segment == lastSegment() ? lastSegmentMaxTimestamp : segment.maxTimestamp();
    }

    /** The segment that would hold this offset, and those after it. */
    List<Segment> segmentsFrom(long offset) {
        return segments.subList(indexOfSegment(offset), segments.size());
    }

    int indexOfSegment(long offset) {
        int low = 0;
        int high = segments.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (segments.get(middle).baseOffset() <= offset) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
