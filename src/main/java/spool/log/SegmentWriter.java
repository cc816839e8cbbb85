package spool.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import spool.config.TopicConfig;
import spool.record.RecordBatch;
import spool.runtime.DiskFile;
import spool.runtime.Timer;

/**
 * Puts a log's new batches in its active segment, and starts the next segment when that one is full or old. Batches
 * stay in their requests' buffers until {@link #write}, so that a turn's batches cost one system call and no copy.
 */
final class SegmentWriter {
    /** A log is busy if its writes are no further apart than this. Only then would a buffer have anything to gather. */
    private static final int BUSY_MS = 10;

    /** The longest that a tool which reads the file may have to wait for a batch. */
    private static final int MAX_BUFFERED_MS = 20;

    private final LogSpec spec;
    private final LogContents contents;
    private final List<ByteBuffer> unwritten = new ArrayList<>();
    private int unwrittenBytes;
    private long busyUntilMs = Long.MIN_VALUE;
    private Timer bufferTimer = Timer.NONE;

    SegmentWriter(LogSpec spec, LogContents contents) {
        this.spec = spec;
        this.contents = contents;
    }

    void add(RecordBatch batch, TopicConfig.Segments limits, LogFiles files) {
        if (needsNewSegmentFor(batch, limits)) roll(files);
        contents.add(batch, limits.indexIntervalBytes(), spec.owner().wallMs());
        unwritten.add(batch.bytes());
        unwrittenBytes += batch.sizeBytes();
    }

    boolean hasUnwritten() {
        return !unwritten.isEmpty();
    }

    /** Leaves every batch with the system, where it outlasts this process. */
    void write() {
        if (contents.activeSegment() != null) contents.activeSegment().file().stopBuffering();
        append();
    }

    /** For batches that nobody will be told are stored until the journal has them. They may stay in memory. */
    void writeLazily(TailBuffers buffers) {
        if (unwritten.isEmpty()) return;
        SegmentFile file = contents.activeSegment().file();
        if (unwrittenBytes >= buffers.sizeBytes()) {
            file.stopBuffering();
        } else if (spec.owner().nowMs() <= busyUntilMs && file.startBuffering(buffers, endPosition())) {
            bufferTimer.cancel();
            bufferTimer = spec.owner().schedule(MAX_BUFFERED_MS, file::stopBuffering);
        }
        busyUntilMs = spec.owner().nowMs() + BUSY_MS;
        append();
    }

    private void append() {
        if (unwritten.isEmpty()) return;
        contents.activeSegment().file().write(endPosition(), unwritten.toArray(new ByteBuffer[0]));
        dropUnwritten();
    }

    private int endPosition() {
        return contents.activeSegment().sizeBytes() - unwrittenBytes;
    }

    void dropUnwritten() {
        unwritten.clear();
        unwrittenBytes = 0;
    }

    private boolean needsNewSegmentFor(RecordBatch batch, TopicConfig.Segments limits) {
        Segment active = contents.activeSegment();
        if (active == null) return true;
        boolean isOld = spec.owner().wallMs() - active.createdWallMs() > limits.maxAgeMs() - jitterMs(limits);
        return active.sizeBytes() > 0 && (isOld || !active.hasRoomFor(batch, limits));
    }

    /** Keeps a topic's partitions from all rolling at once. The prime sets neighbouring partitions apart. */
    private long jitterMs(TopicConfig.Segments limits) {
        if (limits.jitterMs() == 0) return 0;
        return Math.floorMod(spec.id().hashCode() * 7919L, Math.min(limits.jitterMs(), limits.maxAgeMs()));
    }

    /** Starts a segment at the end of the log. The first one also makes the partition's directory. */
    void roll(LogFiles files) {
        if (contents.activeSegment() == null) {
            files.createDirectory(spec.id().topicId());
            if (!contents.epochs().starts().isEmpty()) files.writeEpochs(contents.epochs());
        } else {
            write();
        }
        long baseOffset = contents.endOffset();
        DiskFile file = files.create(baseOffset, LogFiles.LOG);
        contents.roll(Segment.startOn(file, files, baseOffset, spec.owner().wallMs()));
    }
}
