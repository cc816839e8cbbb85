package spool.log;

import java.util.List;
import spool.record.RecordBatch;

/** A log as it was after one of its writes. It never changes, so any thread can read through it with no lock. */
public final class LogView {
    private final List<Segment> segments;
    private final LeaderEpochs epochs;
    private final long startOffset;
    private final long endOffset;
    private final long appendedBytes;
    private final int lastSegmentBytes;
    private final long lastSegmentMaxTimestamp;

    LogView(List<Segment> segments, LeaderEpochs epochs, long startOffset, long endOffset, long appendedBytes) {
        this.segments = segments;
        this.epochs = epochs;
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

    public long maxTimestamp() {
        long latest = RecordBatch.NO_TIMESTAMP;
        for (Segment segment : segments) latest = Math.max(latest, maxTimestampOf(segment));
        return latest;
    }

    /** Empty until the first append: a partition that was never written to has no files. */
    List<Segment> segments() {
        return segments;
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
        int low = 0;
        int high = segments.size() - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (segments.get(middle).baseOffset() <= offset) low = middle;
            else high = middle - 1;
        }
        return segments.subList(low, segments.size());
    }
}
