package spool.log;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import spool.log.LogCheckpoint.SegmentState;
import spool.log.Salvage.Loss;
import spool.record.BatchRewriter;
import spool.record.RecordBatch;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/**
 * Picks the batches that can be believed out of a log's segments, taken in order. After damage it looks byte by byte.
 */
final class SoundBatches {
    record Range(long start, long end) {}

    record Found(List<Range> ranges, List<Loss> losses) {}

    /** A batch whose checksum matches. That says nothing of its offsets and its epoch. */
    private record Candidate(Range range, long baseOffset, long nextOffset, int epoch, int recordCount) {}

    private final LogCheckpoint checkpoint;
    private final LeaderEpochs epochs;
    private final BatchScanner scanner = new BatchScanner(ByteBuffer.allocate(256 * 1024));
    private long endOffset = -1;
    private int lastEpoch;
    private long recordCount;

    SoundBatches(LogCheckpoint checkpoint) {
        this.checkpoint = checkpoint;
        this.epochs = new LeaderEpochs(checkpoint.epochs());
    }

    /** @param nextBaseOffset null for the last segment */
    Found in(Disk disk, Path path, SegmentState state, Long nextBaseOffset) {
        var found = new Found(new ArrayList<>(), new ArrayList<>());
        long limitOffset = nextBaseOffset == null ? Long.MAX_VALUE : nextBaseOffset;
        long keptTo = 0;
        long size = 0;
        try (DiskFile file = disk.open(path)) {
            if (disk.exists(path)) size = file.size();
            scanner.over(file, 0, size);
            for (Candidate batch = next(), after; batch != null; batch = after) {
                after = next();
                if (!fits(batch, after, state.baseOffset(), limitOffset)) continue;
                if (batch.range.start > keptTo) found.losses.add(lossUpTo(batch.baseOffset, path, keptTo, state));
                keep(batch, found.ranges);
                keptTo = batch.range.end;
            }
        }
        boolean endsEarly = nextBaseOffset == null
                && endOffset < checkpoint.durableOffset()
                && state.baseOffset() < checkpoint.durableOffset();
        if (keptTo < Math.max(size, state.sizeBytes()) || endsEarly || !disk.exists(path)) {
            found.losses.add(lossUpTo(
                    nextBaseOffset == null ? checkpoint.durableOffset() : nextBaseOffset, path, keptTo, state));
        }
        endOffset = Math.max(endOffset, state.baseOffset());
        return found;
    }

    private Candidate next() {
        while (!scanner.isAtEnd()) {
            if (scanner.next() && scanner.batch().checksumMatches()) {
                RecordBatch batch = scanner.header();
                var range = new Range(scanner.position(), scanner.position() + batch.sizeBytes());
                return new Candidate(
                        range,
                        batch.baseOffset(),
                        batch.nextOffset(),
                        batch.leaderEpoch(),
                        batch.isControl() ? 0 : batch.recordCount());
            }
            scanner.skipByte();
        }
        return null;
    }

    /** One that does not follow on must at least come before the next, or it is its own base offset that is wrong. */
    private boolean fits(Candidate batch, Candidate after, long segmentBaseOffset, long limitOffset) {
        if (batch.baseOffset < endOffset || batch.nextOffset <= segmentBaseOffset || batch.nextOffset > limitOffset) {
            return false;
        }
        boolean isCheckpointed = batch.nextOffset <= checkpoint.endOffset();
        boolean hasRightEpoch = isCheckpointed
                ? batch.epoch == epochs.epochAt(batch.nextOffset - 1)
                : batch.epoch == lastEpoch
                        || (batch.epoch > lastEpoch && (after == null || batch.epoch <= after.epoch));
        if (!hasRightEpoch) return false;
        if (batch.baseOffset <= Math.max(endOffset, segmentBaseOffset)) return true;
        if (after != null) return batch.nextOffset <= after.baseOffset;
        return limitOffset < Long.MAX_VALUE
                || checkpoint.segments().isEmpty()
                || batch.nextOffset <= checkpoint.durableOffset();
    }

    private void keep(Candidate batch, List<Range> ranges) {
        boolean adjoins = !ranges.isEmpty() && ranges.get(ranges.size() - 1).end == batch.range.start;
        ranges.add(adjoins ? new Range(ranges.remove(ranges.size() - 1).start, batch.range.end) : batch.range);
        endOffset = batch.nextOffset;
        lastEpoch = batch.epoch;
        recordCount += batch.recordCount;
    }

    private Loss lossUpTo(long offset, Path path, long position, SegmentState state) {
        long fromOffset = Math.max(endOffset, state.baseOffset());
        return new Loss(path, position, fromOffset, Math.max(fromOffset, offset));
    }

    /** An empty batch for this many offsets after the last that was kept. */
    RecordBatch placeholder(long offsets) {
        RecordBatch batch = BatchRewriter.placeholder(Math.toIntExact(offsets - 1));
        batch.placeAt(endOffset, lastEpoch);
        return batch;
    }

    long endOffset() {
        return endOffset;
    }

    long recordCount() {
        return recordCount;
    }
}
