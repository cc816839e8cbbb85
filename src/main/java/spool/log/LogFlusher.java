package spool.log;

import java.util.List;
import spool.log.LogCheckpoint.SegmentState;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/**
 * Makes a log's own files durable, so that they no longer need the journal. It remembers how far that has been done,
 * and flushes only what changed since. It waits for the device, so it runs on disk threads, one call at a time.
 */
final class LogFlusher {
    private static final long NONE = -1;

    private final LogFiles files;

    private long flushedSegment; // Its base offset. Earlier segments, and the names of all these, are durable.
    private int flushedBytes;
    private SegmentState indexed; // Likewise, for the indexes.

    LogFlusher(LogFiles files, LogCheckpoint checkpoint) {
        this.files = files;

        resetTo(checkpoint);
    }

    /** The files hold what the checkpoint says, and nothing more is known to be durable. */
    void resetTo(LogCheckpoint checkpoint) {
        List<SegmentState> segments = checkpoint.segments();
        indexed = segments.isEmpty() ? SegmentState.DEFAULT.withBaseOffset(NONE) : segments.get(segments.size() - 1);
        flushedSegment = indexed.baseOffset();
        flushedBytes = indexed.sizeBytes();
    }

    LogFiles files() {
        return files;
    }

    void flushBatches(LogView view) {
        if (view.segments().isEmpty()) return;
        for (Segment segment : view.segmentsFrom(flushedSegment)) {
            boolean isNewer = segment.baseOffset() > flushedSegment;
            if (isNewer || view.sizeOf(segment) > flushedBytes) segment.file().flush();
        }
        Segment last = view.lastSegment();
        if (last.baseOffset() < flushedSegment) return;
        if (last.baseOffset() > flushedSegment) {
            flushNames();
            flushedBytes = 0;
        }
        flushedSegment = last.baseOffset();
        flushedBytes = Math.max(flushedBytes, view.sizeOf(last));
    }

    void flushNames() {
        Disk disk = files.disk();
        boolean isNewLog = flushedSegment == NONE;
        if (isNewLog) {
            try (DiskFile topicId = disk.open(files.topicIdFile())) {
                topicId.flush();
            }
        }
        disk.flushDirectory(files.directory());
        if (isNewLog) disk.flushDirectory(files.directory().getParent());
    }

    /** Only a checkpoint flushes indexes. Entries that came after the last one are rebuilt from the batches. */
    void flushAll(Log.Snapshot snapshot) {
        flushBatches(snapshot.view());
        List<SegmentState> states = snapshot.checkpoint().segments();
        for (int i = 0; i < states.size(); i++) {
            SegmentState state = states.get(i);
            if (state.baseOffset() < indexed.baseOffset()) continue;
            SegmentState before = state.baseOffset() == indexed.baseOffset() ? indexed : SegmentState.DEFAULT;
            Segment segment = snapshot.view().segments().get(i);
            if (state.offsetEntries() > before.offsetEntries()) {
                segment.offsetIndex().file().flush();
            }
            if (state.timeEntries() > before.timeEntries()) {
                segment.timeIndex().file().flush();
            }
            if (state.abortEntries() > 0 && !state.equals(before)) {
                segment.abortIndex().file().ifPresent(DiskFile::flush);
                if (before.abortEntries() == 0) files.disk().flushDirectory(files.directory());
            }
            indexed = state;
        }
    }
}
