package spool.log;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import spool.compress.Compression;
import spool.protocol.Payload;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/**
 * Finds things in logs: an index gives a position close by, and a short walk over batch headers does the rest. It has
 * buffers to reuse, so each thread has its own. Files that were closed under a view give an
 * {@link UncheckedIOException}.
 */
public final class LogReader {
    /** One default index interval and the header after it, so that most searches take one read. */
    private static final int WINDOW_BYTES = 4096 + 2 * RecordBatch.HEADER_BYTES;

    private static final int REPLAY_BYTES = 1024 * 1024;
    private static final int CLOSE_MS = 100;

    /** @param hasMore whether the byte limit, or the end of a segment, left out batches that may be wanted */
    public record Found(Payload batches, boolean hasMore) {
        static final Found NOTHING = new Found(Payload.EMPTY, false);
        static final Found NO_ROOM = new Found(Payload.EMPTY, true);
    }

    record Cut(long endOffset, Segment lastSegment) {}

    public record Timed(long timestamp, long offset, int leaderEpoch) {}

    private final BatchScanner scanner = new BatchScanner(ByteBuffer.allocateDirect(WINDOW_BYTES));
    private final Compression compression = new Compression();

    /**
     * Whole batches from one segment, starting with the one that holds {@code offset}. No record is read.
     *
     * @param limitOffset no batch from here on is included
     * @param atLeastOne whether a first batch that is over {@code maxBytes} is returned even so
     */
    public Found read(LogView log, long offset, long limitOffset, int maxBytes, boolean atLeastOne) {
        return read(log, offset, limitOffset, maxBytes, atLeastOne, false);
    }

    /**
     * Like {@link #read}, but starts at a batch that has a record from the offset on, if there is one. Many clients
     * loop for ever on a reply in which compaction has left them nothing new.
     */
    public Found readForConsumer(LogView log, long offset, long limitOffset, int maxBytes, boolean atLeastOne) {
        return read(log, offset, limitOffset, maxBytes, atLeastOne, true);
    }

    private Found read(
            LogView log, long offset, long limitOffset, int maxBytes, boolean atLeastOne, boolean skipsHoles) {
        if (offset >= limitOffset) return Found.NOTHING;
        if (maxBytes < RecordBatch.HEADER_BYTES && !atLeastOne) return Found.NO_ROOM;
        for (Segment segment : log.segmentsFrom(offset)) {
            if (!seek(log, segment, offset)) continue;
            if (skipsHoles && !skipHoles(segment, log.sizeOf(segment), offset, limitOffset)) continue;
            int firstBytes = scanner.header().sizeBytes();
            if (scanner.header().lastOffset() >= limitOffset) return Found.NOTHING;
            if (firstBytes > maxBytes && !atLeastOne) return Found.NO_ROOM;
            return extend(log, segment, limitOffset, Math.max(maxBytes, firstBytes));
        }
        return Found.NOTHING;
    }

    /**
     * False if the rest of the segment has nothing. The batch just below the limit is never skipped: it leads there.
     */
    private boolean skipHoles(Segment segment, int size, long offset, long limitOffset) {
        while (scanner.header().nextOffset() < limitOffset && !hasRecordFrom(offset)) {
            if (scanner.next()) continue;
            requireEnd(segment, size);
            return false;
        }
        return true;
    }

    private boolean hasRecordFrom(long offset) {
        RecordBatch header = scanner.header();
        if (header.recordCount() == 0) return false;
        if (header.recordCount() > offset - header.baseOffset()) return true;
        RecordBatch batch = scanner.batch();
        if (!batch.checksumMatches()) return true; // The consumer will see that too.
        for (RecordCursor record = batch.records(compression); record.next(); ) {
            if (record.offset() >= offset) return true;
        }
        return false;
    }

    /** Where a log would be cut so that it holds nothing from the offset on: at the start of the batch that has it. */
    Cut findCut(LogView log, long offset) {
        Segment segment = log.segmentsFrom(offset).get(0);
        boolean isFound = seek(log, segment, offset);
        long endOffset = isFound ? Math.min(offset, scanner.header().baseOffset()) : offset;
        return new Cut(endOffset, segment.before((int) scanner.position(), endOffset, scanner));
    }

    /** Leaves the scanner on the first batch that reaches the offset, if the segment has one. */
    private boolean seek(LogView log, Segment segment, long offset) {
        int size = log.sizeOf(segment);
        scanner.over(segment.file(), segment.positionBefore(offset, size), size);
        while (scanner.next()) {
            if (scanner.header().lastOffset() >= offset) return true;
        }
        requireEnd(segment, size);
        return false;
    }

    /** Takes the scanner's batch, and as many after it as both limits allow. */
    private Found extend(LogView log, Segment segment, long limitOffset, int maxBytes) {
        int start = (int) scanner.position();
        int size = log.sizeOf(segment);
        int end = (int) Math.min(size, (long) start + maxBytes);
        boolean hasMore = end < size || segment != log.lastSegment();
        if (end < size || limitOffset < log.endOffset()) {
            int afterFirst = start + scanner.header().sizeBytes();
            scanner.over(segment.file(), Math.max(afterFirst, segment.positionBefore(limitOffset, end)), end);
            boolean isAtLimit = false;
            while (!isAtLimit && scanner.next()) isAtLimit = scanner.header().lastOffset() >= limitOffset;
            end = (int) scanner.position();
            hasMore &= !isAtLimit;
        }
        return new Found(new Payload.InFile(segment.file(), start, end - start), hasMore);
    }

    /** The first record at or after a time. */
    public Optional<Timed> findByTime(LogView log, long timestamp) {
        for (Segment segment : log.segmentsFrom(log.startOffset())) {
            if (log.maxTimestampOf(segment) < timestamp) continue;
            int size = log.sizeOf(segment);
            scanner.over(segment.file(), Math.min(segment.positionBeforeTime(timestamp), size), size);
            while (scanner.next()) {
                if (scanner.header().maxTimestamp() < timestamp) continue;
                RecordBatch batch = scanner.batch();
                for (RecordCursor record = batch.records(compression); record.next(); ) {
                    if (record.timestamp() >= timestamp && record.offset() >= log.startOffset()) {
                        return Optional.of(new Timed(record.timestamp(), record.offset(), batch.leaderEpoch()));
                    }
                }
            }
            requireEnd(segment, size);
        }
        return Optional.empty();
    }

    /**
     * The time of the first record in a range, markers aside. Where a batch's records are close in time, its header
     * does.
     */
    public OptionalLong timeFrom(LogView log, long offset, long limitOffset) {
        for (Segment segment : log.segmentsFrom(offset)) {
            for (boolean isAtBatch = seek(log, segment, offset); isAtBatch; isAtBatch = scanner.next()) {
                RecordBatch header = scanner.header();
                if (header.baseOffset() >= limitOffset) return OptionalLong.empty();
                if (header.isControl() || header.recordCount() == 0) continue;
                if (header.hasLogAppendTime() || Math.abs(header.maxTimestamp() - header.baseTimestamp()) <= CLOSE_MS) {
                    return OptionalLong.of(header.maxTimestamp());
                }
                RecordBatch batch = scanner.batch();
                if (!batch.checksumMatches()) throw segment.damageAt(scanner.position());
                for (RecordCursor record = batch.records(compression); record.next(); ) {
                    if (record.offset() >= offset) return OptionalLong.of(record.timestamp());
                }
            }
        }
        return OptionalLong.empty();
    }

    /** The first record with the latest time. */
    public Optional<Timed> findLatest(LogView log) {
        Optional<Timed> found = findByTime(log, log.maxTimestamp());
        if (found.isPresent() || log.startOffset() == log.endOffset()) return found;
        // That record has been deleted, though its segment is still there.
        Segment first = log.segments().get(0);
        long latest = RecordBatch.NO_TIMESTAMP;
        for (Segment segment : log.segments()) {
            if (segment != first) latest = Math.max(latest, log.maxTimestampOf(segment));
        }
        if (seek(log, first, log.startOffset())) {
            for (RecordCursor record = scanner.batch().records(compression); record.next(); ) {
                if (record.offset() >= log.startOffset()) latest = Math.max(latest, record.timestamp());
            }
            while (scanner.next()) latest = Math.max(latest, scanner.header().maxTimestamp());
        }
        return findByTime(log, latest);
    }

    /** A megabyte or so of batches, in memory and checked, for state that is rebuilt from a log. */
    public List<RecordBatch> readBatches(LogView log, long offset, long limitOffset) {
        if (!(read(log, offset, limitOffset, REPLAY_BYTES, true).batches() instanceof Payload.InFile range)) {
            return List.of();
        }
        // The window holds the whole range, so the batches stay as they are.
        var checked = new CheckedBatches(log, new BatchScanner(ByteBuffer.allocate(range.sizeBytes())));
        checked.openAt(range, offset);
        var batches = new ArrayList<RecordBatch>();
        while (checked.readBytes() < range.sizeBytes()) batches.add(checked.next());
        return batches;
    }

    public Compression compression() {
        return compression;
    }

    /** Skipping to the next segment would silently drop whatever the rest of this one holds. */
    private void requireEnd(Segment segment, int size) {
        if (scanner.position() != size) throw segment.damageAt(scanner.position());
    }
}
