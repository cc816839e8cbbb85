package spool.log;

import java.io.UncheckedIOException;
import spool.protocol.Payload;
import spool.record.RecordBatch;

/**
 * Reads a segment's batches in order, and trusts none: rewriting a damaged batch would give it a good checksum.
 */
final class CheckedBatches {
    private static final long UNKNOWN = -1;

    private final LogView view;
    private final BatchScanner scanner;
    private Segment segment;
    private long segmentEndOffset;
    private long expectedOffset;
    private long latestFirstOffset;
    private long readBytes;

    CheckedBatches(LogView view, BatchScanner scanner) {
        this.view = view;
        this.scanner = scanner;
    }

    /** Starts at, or a little before, the batch that holds an offset, and returns that position. */
    int open(int segmentIndex, long offset) {
        enter(segmentIndex);
        boolean isFromStart = offset <= segment.baseOffset();
        // The log's very first batch may begin below the log's start.
        expectedOffset = isFromStart && segment.baseOffset() > view.startOffset() ? segment.baseOffset() : UNKNOWN;
        int position = isFromStart ? 0 : segment.positionBefore(offset, view.sizeOf(segment));
        latestFirstOffset = position == 0 ? segment.baseOffset() : Long.MAX_VALUE;
        scanner.over(segment.file(), position, view.sizeOf(segment));
        return position;
    }

    /** Starts at a range that a search for the offset has found, and goes no further than its end. */
    void openAt(Payload.InFile range, long offset) {
        enter(view.segments().indexOf(view.segmentOf(range.file())));
        expectedOffset = UNKNOWN;
        latestFirstOffset = offset;
        scanner.over(range.file(), range.start(), range.start() + range.sizeBytes());
    }

    private void enter(int segmentIndex) {
        segment = view.segments().get(segmentIndex);
        segmentEndOffset = segment == view.lastSegment()
                ? view.endOffset()
                : view.segments().get(segmentIndex + 1).baseOffset();
    }

    /** Null at the end of the segment. */
    RecordBatch next() {
        if (!scanner.next()) {
            boolean endsInPlace = expectedOffset == segmentEndOffset
                    || expectedOffset == UNKNOWN
                    || segmentEndOffset <= view.sparseOffset();
            if (scanner.position() == view.sizeOf(segment) && endsInPlace) return null;
            throw damage();
        }
        RecordBatch batch = scanner.batch();
        if (!batch.checksumMatches() || !isInPlace(batch)) throw damage();
        expectedOffset = batch.nextOffset();
        readBytes += batch.sizeBytes();
        return batch;
    }

    /** The checksum leaves out the base offset and the leader epoch. */
    private boolean isInPlace(RecordBatch batch) {
        boolean isFirstRead = expectedOffset == UNKNOWN && batch.baseOffset() <= latestFirstOffset;
        boolean mayJump = isFirstRead || batch.baseOffset() <= view.sparseOffset();
        return (mayJump ? batch.baseOffset() >= expectedOffset : batch.baseOffset() == expectedOffset)
                && batch.lastOffset() < segmentEndOffset
                && batch.leaderEpoch() == view.epochs().epochAt(batch.lastOffset());
    }

    boolean isAtLastBatch() {
        return scanner.position() + scanner.header().sizeBytes() == view.sizeOf(segment);
    }

    long readBytes() {
        return readBytes;
    }

    private UncheckedIOException damage() {
        return segment.damageAt(scanner.position());
    }
}
