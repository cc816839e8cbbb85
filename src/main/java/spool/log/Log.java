package spool.log;

import static spool.runtime.Invariants.check;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import spool.config.TopicConfig;
import spool.protocol.TopicPartition;
import spool.protocol.Uuids;
import spool.record.MalformedBatchException;
import spool.record.RecordBatch;
import spool.runtime.DiskFile;
import spool.runtime.OncePerTurn;

/**
 * One partition's batches. Call it only on its owner's loop.
 *
 * <p>A batch passes three marks. {@link #append} gives it offsets. At the end of that turn, one gathered write puts all
 * of the turn's batches in the segment, and a new {@link #view} shows them. Some time later the committer has made them
 * durable, and {@link #flushedOffset} passes them. The listener hears of the last two.
 */
public final class Log {
    /** A log that caches its writes need not wake the committer for each, only count toward the next checkpoint. */
    private static final int CACHED_BYTES_PER_REPORT = 1024 * 1024;

    /** The files and state of a log, at one instant. */
    record Snapshot(LogView view, LogCheckpoint checkpoint) {}

    private final LogSpec spec;
    private final LogFiles files;
    private final LogContents contents;
    private final Committer committer;
    private final CommitState commitState;
    private final OncePerTurn write;
    private final List<ByteBuffer> unwritten = new ArrayList<>();

    private TopicConfig config;
    private Runnable listener = () -> {};
    private LogView view;
    private int unwrittenBytes;
    private long flushedOffset;
    private long nextReportAtBytes;
    private boolean isCutting;
    private volatile boolean isDeleted;

    /** Everything in {@code contents} is durable, though perhaps only through the journal. */
    Log(LogSpec spec, LogFlusher flusher, LogContents contents, Committer committer, long journalFrom) {
        this.spec = spec;
        this.files = flusher.files();
        this.contents = contents;
        this.committer = committer;
        this.config = spec.config();
        this.view = contents.view();
        this.flushedOffset = view.endOffset();
        this.write = new OncePerTurn(spec.owner(), this::write);
        this.commitState = new CommitState(this, flusher, view, journalFrom);
    }

    /** Gives the batch its offsets and appends it. Its buffer must last until the end of this turn. */
    public void append(RecordBatch batch, int leaderEpoch) {
        batch.placeAt(contents.endOffset(), leaderEpoch);
        add(batch);
    }

    /**
     * Appends a leader's batches as they are, for as long as each is whole and follows on. Returns whether all did.
     *
     * @param leaderEpoch no batch may be newer: a zero-copy send that outlives its leader can carry later bytes
     */
    public boolean appendCopies(ByteBuffer batches, int leaderEpoch, Consumer<RecordBatch> onAppended) {
        int copiedBytes = 0;
        try {
            for (RecordBatch batch : RecordBatch.split(batches)) {
                if (batch.leaderEpoch() > leaderEpoch || !contents.isFollowedBy(batch)) break;
                add(batch);
                onAppended.accept(batch);
                copiedBytes += batch.sizeBytes();
            }
        } catch (MalformedBatchException e) {
            return false;
        }
        return copiedBytes == batches.remaining();
    }

    private void add(RecordBatch batch) {
        check(!isDeleted && !isCutting, "a log takes no appends while it is cut, or once deleted", spec.name());
        check(batch.leaderEpoch() >= contents.epochs().latest(), "leader epochs never fall", spec.name());
        if (needsNewSegmentFor(batch)) roll();
        contents.add(batch, config.segments().indexIntervalBytes(), spec.owner().wallMs());
        unwritten.add(batch.bytes());
        unwrittenBytes += batch.sizeBytes();
        write.request();
    }

    private boolean needsNewSegmentFor(RecordBatch batch) {
        Segment active = contents.activeSegment();
        if (active == null) return true;
        TopicConfig.Segments limits = config.segments();
        long jitterMs = limits.jitterMs() == 0
                ? 0
                : Math.floorMod(spec.id().hashCode() * 7919L, Math.min(limits.jitterMs(), limits.maxAgeMs()));
        boolean isOld = spec.owner().wallMs() - active.createdWallMs() > limits.maxAgeMs() - jitterMs;
        return active.sizeBytes() > 0 && (isOld || !active.hasRoomFor(batch, limits));
    }

    private void roll() {
        if (contents.activeSegment() == null) {
            files.createDirectory(spec.id().topicId());
        } else {
            writeToSegment();
        }
        long baseOffset = contents.endOffset();
        DiskFile file = files.create(baseOffset, LogFiles.LOG);
        contents.roll(Segment.startOn(file, files, baseOffset, spec.owner().wallMs()));
    }

    private void write() {
        if (unwritten.isEmpty()) return;
        writeToSegment();
        if (contents.epochs() != view.epochs()) files.writeEpochs(contents.epochs());
        view = contents.view();
        boolean wantsFlush = !config.appends().cachesWrites();
        if (wantsFlush || view.appendedBytes() >= nextReportAtBytes) {
            nextReportAtBytes = view.appendedBytes() + CACHED_BYTES_PER_REPORT;
            committer.submit(commitState, view, wantsFlush);
        }
        listener.run();
    }

    private void writeToSegment() {
        if (unwritten.isEmpty()) return;
        Segment active = contents.activeSegment();
        active.file().write(active.sizeBytes() - unwrittenBytes, unwritten.toArray(new ByteBuffer[0]));
        unwritten.clear();
        unwrittenBytes = 0;
    }

    void onFlushed(LogView flushed) {
        if (isDeleted || isCutting) return;
        flushedOffset = flushed.endOffset();
        listener.run();
    }

    /** Null if the log has been deleted. */
    Snapshot snapshot(long producerExpiryMs) {
        if (isDeleted) return null;
        write();
        nextReportAtBytes = 0;
        contents.producers().forgetSilentSince(spec.owner().wallMs() - producerExpiryMs);
        return new Snapshot(view, contents.checkpoint());
    }

    /** Drops what a leader does not have, given where an epoch ends in its log. It may take more than one such step. */
    public void truncateToMatch(LeaderEpochs.End leaders, LogReader reader) {
        write();
        truncateTo(Math.min(leaders.offset(), view.endOfEpoch(leaders.epoch()).offset()), reader);
    }

    /** Drops the batch that holds this offset, and all after it. Appends must wait until {@link #isCutting} is over. */
    public void truncateTo(long offset, LogReader reader) {
        write();
        check(offset < view.endOffset(), "a truncation drops something", spec.name());
        if (view.segments().isEmpty() || offset < view.startOffset()) {
            restartAt(offset, RecordBatch.NO_LEADER_EPOCH);
            return;
        }
        List<Segment> replaced = view.segmentsFrom(offset);
        LogReader.Cut cut = reader.findCut(view, offset, files);
        contents.truncate(cut.endOffset(), cut.lastSegment());
        files.writeEpochs(contents.epochs());
        cut(() -> {
            replaced.get(0).close();
            files.deleteSegments(replaced.subList(1, replaced.size()));
            cut.lastSegment().cutFiles();
        });
    }

    /**
     * Drops everything, and carries on from an offset, like {@link #truncateTo}.
     *
     * @param lastEpoch of the record before that offset, if it is known
     */
    public void restartAt(long offset, int lastEpoch) {
        write();
        List<Segment> dropped = view.segments();
        var empty = LogCheckpoint.DEFAULT
                .withStartOffset(offset)
                .withEndOffset(offset)
                .withHighWatermark(offset)
                .withHighestForgottenProducerId(offset == 0 ? RecordBatch.NO_PRODUCER_ID : Long.MAX_VALUE)
                .withEpochs(lastEpoch < 0 ? List.of() : List.of(new LogCheckpoint.EpochStart(lastEpoch, offset - 1)));
        contents.restore(empty, List.of());
        cut(() -> {
            dropped.forEach(Segment::close);
            if (!dropped.isEmpty()) files.deleteDirectory();
        });
    }

    /** The checkpoint goes first. If the files were cut before it, a crash between the two would look like damage. */
    private void cut(Runnable cutFiles) {
        check(!isCutting, "a log is cut once at a time", spec.name());
        isCutting = true;
        view = contents.view();
        flushedOffset = Math.min(flushedOffset, view.endOffset());
        committer.rewind(commitState, new Snapshot(view, contents.checkpoint()), cutFiles, () -> {
            isCutting = false;
            onFlushed(view);
        });
        listener.run();
    }

    /** Whether a truncation is still being made durable. The listener hears when it is over. */
    public boolean isCutting() {
        return isCutting;
    }

    /** Moves the start of the log up to a committed offset, and drops the segments that are wholly below it. */
    public void deleteBefore(long offset, Runnable onDurable) {
        write();
        check(
                offset >= view.startOffset() && offset <= highWatermark() && !isCutting,
                "only committed records are deleted",
                spec.name());
        List<Segment> before = view.segments();
        contents.startAt(offset);
        view = contents.view();
        List<Segment> dropped =
                before.subList(0, before.size() - view.segments().size());
        committer.save(
                commitState,
                new Snapshot(view, contents.checkpoint()),
                flusher -> files.deleteSegments(dropped),
                onDurable);
        listener.run();
    }

    /** Frees the directory's name at once, and removes the files in the background. Reads under way fail. */
    public void delete() {
        isDeleted = true;
        unwritten.clear();
        contents.close();
        boolean hasFiles = contents.activeSegment() != null;
        String uniqueName = Uuids.format(spec.id().topicId()) + "-" + spec.id().partition();
        committer.forget(commitState, hasFiles ? files.renameForDeletion(uniqueName) : null);
    }

    /** @param onChange runs after each write, and whenever {@link #flushedOffset} moves */
    public void listen(Runnable onChange) {
        listener = onChange;
    }

    public void reconfigure(TopicConfig newConfig) {
        config = newConfig;
        if (flushedOffset < view.endOffset() && !config.appends().cachesWrites()) {
            committer.submit(commitState, view, true);
        }
    }

    public TopicConfig config() {
        return config;
    }

    public LogView view() {
        return view;
    }

    /** The offset that the next record will get. Ahead of the view's until the end of the turn. */
    public long endOffset() {
        return contents.endOffset();
    }

    /** Everything below it survives a power cut. */
    public long flushedOffset() {
        return flushedOffset;
    }

    /** What counts toward a commit: what is flushed or, if the topic caches its writes, what is written. */
    public long safeOffset() {
        return config.appends().cachesWrites() ? view.endOffset() : flushedOffset;
    }

    /** Of the last record. */
    public int lastEpoch() {
        return contents.epochs().latest();
    }

    public TopicPartition name() {
        return spec.name();
    }

    /** Everything below it is committed. The log only remembers it, with each checkpoint; its owner decides it. */
    public long highWatermark() {
        return contents.highWatermark();
    }

    public void setHighWatermark(long offset) {
        check(offset <= view.endOffset(), "the high watermark stays within the log", spec.name());
        contents.setHighWatermark(offset);
    }

    public ProducerStates producers() {
        return contents.producers();
    }

    LogSpec spec() {
        return spec;
    }

    CommitState commitState() {
        return commitState;
    }

    /** Any thread may ask. */
    boolean isDeleted() {
        return isDeleted;
    }
}
