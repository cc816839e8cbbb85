package spool.log;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import spool.config.TopicConfig;
import spool.record.RecordBatch;

/**
 * Packs what compaction keeps into as few segments as will hold it. They have staging names until they are swapped in.
 */
final class CleanedSegments {
    /** One flush of a whole segment could keep the device from the journal for seconds. */
    private static final int BYTES_PER_FLUSH = 64 * 1024 * 1024;

    private final LogFiles files;
    private final CompactionPlan plan;
    private final TopicConfig.Segments limits;
    private final boolean expires;
    private final ByteBuffer unwritten;
    private final List<Segment> made = new ArrayList<>();
    private Segment current; // Null between segments.
    private int writtenBytes;
    private int flushedBytes;
    private long totalBytes;

    CleanedSegments(LogFiles files, CompactionPlan plan, ByteBuffer buffer) {
        this.files = files;
        this.plan = plan;
        this.limits = plan.config().segments();
        this.expires = Retention.appliesTo(plan.config());
        this.unwritten = buffer.clear();
    }

    /** @param aborted by this batch, or null */
    void add(RecordBatch batch, AbortedTransaction aborted, Segment source) {
        if (current != null && !(current.hasRoomFor(batch, limits) && mayJoin(source))) endSegment();
        if (current == null) {
            long baseOffset = Math.max(batch.baseOffset(), source.baseOffset());
            current = Segment.stage(files, baseOffset, plan.generation(), source.createdWallMs());
            made.add(current);
        }
        current.add(batch, limits.indexIntervalBytes());
        current.noteAborted(aborted);
        totalBytes += batch.sizeBytes();
        if (batch.sizeBytes() > unwritten.remaining()) writeBuffer();
        if (batch.sizeBytes() > unwritten.remaining()) {
            write(batch.bytes());
        } else {
            unwritten.put(batch.bytes());
        }
    }

    /** Retention drops whole segments, so one that kept gaining newer records would keep its old ones for ever. */
    private boolean mayJoin(Segment source) {
        return !expires || source.createdWallMs() - current.createdWallMs() <= limits.maxAgeMs();
    }

    private void writeBuffer() {
        if (unwritten.position() > 0) write(unwritten.flip());
        unwritten.clear();
    }

    private void write(ByteBuffer bytes) {
        int position = writtenBytes;
        writtenBytes += bytes.remaining();
        current.file().write(position, bytes);
        if (writtenBytes - flushedBytes < BYTES_PER_FLUSH) return;
        current.file().flush();
        flushedBytes = writtenBytes;
    }

    /** The next batch will start a new segment. */
    void endSegment() {
        if (current == null) return;
        writeBuffer();
        current.seal();
        current.flush();
        current = null;
        writtenBytes = 0;
        flushedBytes = 0;
    }

    long sizeBytes() {
        return totalBytes;
    }

    /** Flushes the segments so far. They are this object's to {@link #discard} until {@link #onSwappedIn}. */
    List<Segment> finish() {
        endSegment();
        return List.copyOf(made);
    }

    void onSwappedIn() {
        made.clear();
        totalBytes = 0;
    }

    void discard() {
        made.forEach(Segment::close);
        files.discardStaged(plan.generation());
    }
}
