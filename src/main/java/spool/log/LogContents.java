package spool.log;

import java.util.ArrayList;
import java.util.List;
import spool.log.LogCheckpoint.SegmentState;
import spool.protocol.PartitionId;
import spool.record.RecordBatch;

/** What a log knows about the batches in it. An append and a recovery both build it up by calling {@link #add}. */
final class LogContents {
    private final PartitionId id;
    private final ProducerStates producers;
    private final long startOffset;
    private List<Segment> segments;
    private LeaderEpochs epochs;
    private long endOffset;
    private long highWatermark;
    private long appendedBytes;

    LogContents(PartitionId id, LogCheckpoint checkpoint, List<Segment> segments) {
        this.id = id;
        this.segments = List.copyOf(segments);
        this.producers = new ProducerStates(checkpoint.producerBatches());
        this.epochs = checkpoint.epochs().isEmpty() ? LeaderEpochs.NONE : new LeaderEpochs(checkpoint.epochs());
        this.startOffset = checkpoint.startOffset();
        this.endOffset = checkpoint.endOffset();
        this.highWatermark = checkpoint.highWatermark();
    }

    void add(RecordBatch batch, int indexIntervalBytes, long wallMs) {
        activeSegment().add(batch, indexIntervalBytes);
        epochs = epochs.after(batch);
        producers.record(batch, wallMs);
        endOffset = batch.nextOffset();
        appendedBytes += batch.sizeBytes();
    }

    void roll(Segment next) {
        if (!segments.isEmpty()) activeSegment().seal();
        var longer = new ArrayList<>(segments);
        longer.add(next);
        segments = List.copyOf(longer);
    }

    /** Null until the first {@link #roll}. */
    Segment activeSegment() {
        return segments.isEmpty() ? null : segments.get(segments.size() - 1);
    }

    LogView view() {
        return new LogView(segments, epochs, startOffset, endOffset, appendedBytes);
    }

    /** True of the files once they have been flushed. */
    LogCheckpoint checkpoint() {
        if (!segments.isEmpty()) activeSegment().writeIndexes();
        var states = new ArrayList<SegmentState>();
        for (Segment segment : segments) states.add(segment.state());
        return new LogCheckpoint(
                id.topicId(),
                id.partition(),
                startOffset,
                endOffset,
                highWatermark,
                endOffset,
                states,
                epochs.starts(),
                producers.snapshot());
    }

    void close() {
        segments.forEach(Segment::close);
    }

    ProducerStates producers() {
        return producers;
    }

    LeaderEpochs epochs() {
        return epochs;
    }

    long endOffset() {
        return endOffset;
    }

    long highWatermark() {
        return highWatermark;
    }

    void setHighWatermark(long offset) {
        highWatermark = offset;
    }
}
