package spool.log;

import static spool.runtime.Invariants.check;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import spool.config.TopicConfig;
import spool.config.TopicSettings;
import spool.protocol.TopicPartition;
import spool.record.RecordBatch;
import spool.runtime.OncePerTurn;

/**
 * One partition's batches. Call it only on its owner's loop.
 *
 * <p>A batch passes three marks. {@link #append} gives it offsets. At the end of that turn, one gathered write puts all
 * of the turn's batches in the segment, and a new {@link #view} shows them. Some time later the committer has made them
 * durable, and {@link #flushedOffset} passes them. The listener hears of the last two.
 *
 * <p>In the order of this file, a log can also lose its end ({@link #truncateTo}), be found damaged, change its
 * directory ({@link #freeze}), lose its start ({@link #deleteBefore}), be compacted ({@link #replace}) and be deleted.
 * Each changes the {@link LogContents} in memory at once, and leaves what must wait for the device to the {@link
 * LogHome}.
 */
public final class Log {
    /** A log that caches its writes need not wake the committer for each, only count toward the next checkpoint. */
    private static final int CACHED_BYTES_PER_REPORT = 1024 * 1024;

    /** The files and state of a log, at one instant. */
    record Snapshot(LogView view, LogCheckpoint checkpoint) {}

    private final LogSpec spec;
    private final LogContents contents;
    private final SegmentWriter writer;
    private final Compaction compaction;
    private final OncePerTurn write;

    private volatile LogHome home;
    private TopicConfig config;
    private Runnable listener = () -> {};
    private LogView view;
    private long flushedOffset;
    private long durableStartOffset;
    private long nextReportAtBytes;
    private boolean hasUntoldWrite;
    private boolean mustWriteThrough;
    private boolean isCutting;
    private boolean isMoving;
    private boolean isDiscarding;
    private long claimedBytes;
    private volatile Damage damage;
    private volatile boolean isDeleted;

    /** Everything in {@code contents} is durable, though perhaps only through the journal. */
    Log(LogSpec spec, LogFlusher flusher, LogContents contents, Committer committer, long journalFrom) {
        this.spec = spec;
        this.contents = contents;
        this.writer = new SegmentWriter(spec, contents);
        this.config = spec.config();
        this.view = contents.view();
        this.flushedOffset = view.endOffset();
        this.write = new OncePerTurn(spec.owner(), this::endTurn);
        this.home = new LogHome(this, flusher, committer, journalFrom);
        this.durableStartOffset = view.startOffset();
        this.compaction = new Compaction(this);
    }

    /**
     * Whether the disk has room for these bytes, which the caller is about to append.
     *
     * @param isVital whether they may use the reserve
     */
    public boolean claimRoom(int sizeBytes, boolean isVital) {
        if (!directory().space().claim(sizeBytes, isVital)) return false;
        claimedBytes += sizeBytes;
        write.request();
        return true;
    }

    /** Gives the batch its offsets and appends it. Its buffer must last until the end of this turn. */
    public void append(RecordBatch batch, int leaderEpoch) {
        batch.placeAt(contents.endOffset(), leaderEpoch);
        add(batch);
    }

    /** For a batch of this turn that is to be acknowledged unflushed: it must at least outlast this process. */
    public void writeThrough() {
        mustWriteThrough = true;
        write.request();
    }

    /** Appends a batch that already has its offsets. */
    void add(RecordBatch batch) {
        check(!isDeleted && !isFrozen(), "a log takes no appends while it is frozen, or once deleted", spec.name());
        check(batch.leaderEpoch() >= contents.epochs().latest(), "leader epochs never fall", spec.name());
        writer.add(batch, config.segments(), files());
        write.request();
    }

    /**
     * Only here does the listener hear of a write. Most other changes write first, and a listener that ran in the
     * middle of one would act on a log that is about to be cut or frozen.
     */
    private void endTurn() {
        write(!mustWriteThrough && !config.appends().cachesWrites());
        mustWriteThrough = false;
        if (!hasUntoldWrite) return;
        hasUntoldWrite = false;
        listener.run();
    }

    private void write() {
        write(false);
    }

    private void write(boolean isLazy) {
        boolean hasBatches = writer.hasUnwritten();
        if (isLazy) {
            writer.writeLazily(home.store().tailBuffers());
        } else {
            writer.write();
        }
        if (claimedBytes > 0) directory().space().onWritten(claimedBytes);
        claimedBytes = 0;
        if (!hasBatches) return;
        if (contents.epochs() != view.epochs()) files().writeEpochs(contents.epochs());
        view = contents.view();
        boolean wantsFlush = !config.appends().cachesWrites();
        if (wantsFlush || view.appendedBytes() >= nextReportAtBytes) {
            nextReportAtBytes = view.appendedBytes() + CACHED_BYTES_PER_REPORT;
            home.onWritten(view, wantsFlush);
        }
        hasUntoldWrite = true;
    }

    void onFlushed(LogView flushed) {
        if (isDeleted || isCutting) return;
        flushedOffset = flushed.endOffset();
        listener.run();
    }

    /** For the next checkpoint, which need not remember a producer that has been silent for this long. */
    Snapshot snapshotForCheckpoint(long producerExpiryMs) {
        write();
        nextReportAtBytes = 0;
        contents.producers().forgetSilentSince(spec.owner().wallMs() - producerExpiryMs);
        return snapshot();
    }

    Snapshot snapshot() {
        write();
        return new Snapshot(view, contents.checkpoint());
    }

    /** Drops what a leader does not have, given where an epoch ends in its log. It may take more than one such step. */
    public void truncateToMatch(LeaderEpochs.End leaders, LogReader reader) {
        write();
        truncateTo(Math.min(leaders.offset(), view.endOfEpoch(leaders.epoch()).offset()), reader);
    }

    /**
     * Drops the batch that holds this offset, and all after it. Appends must wait until {@link #isCutting} is over. If
     * compaction has seen any of those, they may have replaced older records, so those must be fetched again too.
     */
    public void truncateTo(long offset, LogReader reader) {
        write();
        check(offset < view.endOffset(), "a truncation drops something", spec.name());
        boolean keepsSome = !view.segments().isEmpty() && offset >= Math.max(view.startOffset(), view.sparseOffset());
        LogReader.Cut cut = keepsSome ? reader.findCut(view, offset) : null;
        if (cut == null || cut.endOffset() < view.startOffset()) {
            // What lay before the start can't be fetched again, so what it told of its producers is kept.
            boolean keepsStart = offset >= view.startOffset();
            restartAt(
                    Math.min(offset, view.startOffset()),
                    RecordBatch.NO_LEADER_EPOCH,
                    keepsStart ? producersBeforeStart() : null);
            return;
        }
        List<Segment> replaced = view.segmentsFrom(offset);
        contents.truncate(cut.endOffset(), cut.lastSegment());
        files().writeEpochs(contents.epochs());
        cut(replaced, () -> {
            files().deleteSegments(replaced.subList(1, replaced.size()));
            cut.lastSegment().cutFiles();
        });
    }

    /**
     * Drops everything, and carries on from an offset, like {@link #truncateTo}.
     *
     * @param lastEpoch of the record before that offset, if it is known
     */
    public void restartAt(long offset, int lastEpoch) {
        restartAt(offset, lastEpoch, null);
    }

    /** @param producers the {@link #producersBeforeStart} of a log that starts there, or null if they are not known */
    public void restartAt(long offset, int lastEpoch, byte[] producers) {
        write();
        List<Segment> dropped = view.segments();
        LogCheckpoint empty = LogContents.emptyAt(offset)
                .withEpochs(lastEpoch < 0 ? List.of() : List.of(new LogCheckpoint.EpochStart(lastEpoch, offset - 1)));
        contents.restore(producers == null ? empty : Handover.applyTo(empty, producers), List.of());
        cut(dropped, () -> {
            if (files().exist()) files().deleteDirectory();
        });
    }

    /**
     * For a replica that a move has added, from the next checkpoint on. A directory that had failed may still hold the
     * one that this broker had before, and the epoch tells recovery which of the two counts.
     */
    public void markAdded(int leaderEpoch) {
        contents.setAddedInEpoch(leaderEpoch);
    }

    public int addedInEpoch() {
        return contents.addedInEpoch();
    }

    /** Makes the files follow the contents, which have already lost their end. */
    private void cut(List<Segment> dropped, Runnable cutFiles) {
        check(!isFrozen(), "a log is cut once at a time", spec.name());
        isCutting = true;
        view = contents.view();
        flushedOffset = Math.min(flushedOffset, view.endOffset());
        compaction.onCut();
        home.cut(snapshot(), dropped, cutFiles, () -> {
            isCutting = false;
            if (isDiscarding) damage = null;
            isDiscarding = false;
            durableStartOffset = view.startOffset();
            onFlushed(view);
        });
        listener.run();
    }

    /** Whether a truncation is still being made durable. The listener hears when it is over. */
    public boolean isCutting() {
        return isCutting;
    }

    void onDamage(Segment segment, String message) {
        // A reader with an old view may trip over a segment that has been cut or dropped.
        if (isDeleted || damage != null || !view.segments().contains(segment)) return;
        damage = new Damage(message, flushedOffset);
        home.noteDamage(message);
        listener.run();
    }

    /** For recovery, whose damaged logs hold nothing, and leave their files alone. */
    Log withDamage(Damage found) {
        damage = found;
        return this;
    }

    /** Null if none is known. Any thread may ask. */
    public Damage damage() {
        return damage;
    }

    /** Drops all of a damaged log, so that it can be copied again. The listener hears when it is usable. */
    public void discardDamaged() {
        if (isDiscarding || isFrozen()) return;
        isDiscarding = true;
        restartAt(0, RecordBatch.NO_LEADER_EPOCH);
    }

    /** If not, the view may show bytes that are wrong or were never written, and nothing may be served from it. */
    public boolean isUsable() {
        return damage == null && !directory().health().hasFailed();
    }

    public void onDirectoryFailed() {
        compaction.endSwap();
        listener.run();
    }

    /** For a {@link LogMove}: stops all change, and gives the log's state once that is durable. */
    void freeze(Consumer<Snapshot> onDurable) {
        Snapshot snapshot = snapshot();
        isMoving = true;
        compaction.onCut();
        home.save(snapshot, view.segments(), List.of(), 0, () -> onDurable.accept(snapshot));
    }

    /** Switches to a copy of its files, which are durable under this checkpoint. */
    void moveTo(LogFiles files, Committer committer, LogCheckpoint checkpoint, long journalFrom) {
        contents.moveTo(files, checkpoint.segments());
        view = contents.view();
        home = new LogHome(this, new LogFlusher(files, checkpoint), committer, journalFrom);
        listener.run();
    }

    void thaw() {
        isMoving = false;
        if (!isDeleted) listener.run();
    }

    /**
     * Whether it can't be changed just now, for a truncation or the last step of a move. The listener hears of the end.
     */
    public boolean isFrozen() {
        return isCutting || isMoving;
    }

    /** Moves the start of the log up to a committed offset, and drops the segments that are wholly below it. */
    public void deleteBefore(long offset, Runnable onDurable) {
        write();
        check(
                offset >= view.startOffset() && offset <= highWatermark() && !isFrozen(),
                "only committed records are deleted",
                spec.name());
        if (offset == view.endOffset()) rollUnlessEmpty();
        List<Segment> before = view.segments();
        contents.startAt(offset);
        saveChange(before, List.of(), () -> {
            durableStartOffset = offset;
            onDurable.run();
        });
    }

    /** Ends the active segment now, so that it can be compacted or dropped. */
    void rollUnlessEmpty() {
        write();
        if (view.segments().isEmpty() || view.sizeOf(view.lastSegment()) == 0) return;
        writer.roll(files());
        view = contents.view();
    }

    /** The log's start will not fall below this, whatever happens to the power. */
    public long durableStartOffset() {
        return Math.min(durableStartOffset, view.startOffset());
    }

    /**
     * Readers see the compacted segments at once. The swap takes effect on disk with the checkpoint that names them.
     */
    void replace(CompactionPass.Swap swap, Runnable onDurable) {
        write();
        List<Segment> before = view.segments();
        contents.replace(swap);
        home.flushNames();
        saveChange(before, swap.cleaned(), onDurable);
    }

    /** Publishes a change of segments now, and makes it durable in the background. */
    private void saveChange(List<Segment> before, List<Segment> staged, Runnable onDurable) {
        view = contents.view();
        home.save(snapshot(), before, staged, config.get(TopicSettings.FILE_DELETE_DELAY_MS), () -> {
            onDurable.run();
            if (!isDeleted) listener.run();
        });
        listener.run();
    }

    /** As {@link LogHome#vacate}. Another log of the same name may be made at once. */
    public void delete() {
        isDeleted = true;
        writer.dropUnwritten();
        home.vacate(contents.view().segments(), () -> {});
    }

    /** @param onChange runs after each write, and whenever {@link #flushedOffset} moves */
    public void listen(Runnable onChange) {
        listener = onChange;
    }

    public void reconfigure(TopicConfig newConfig) {
        config = newConfig;
        if (config.appends().cachesWrites()) write();
        if (flushedOffset < view.endOffset() && !config.appends().cachesWrites()) {
            home.onWritten(view, true);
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

    /** Below it, the outcome of every transaction is committed. */
    public long lastStableOffset() {
        return contents.lastStableOffset();
    }

    public ProducerStates producers() {
        return contents.producers();
    }

    /** For {@link ColdReads}. Any thread may ask, as for {@link #directory}. */
    public Executor readThreads() {
        return home.store().readThreads();
    }

    public DataDirectory directory() {
        return home.store().directory();
    }

    /** What a copy of this log could not learn from its batches, and needs to recognise a retry of a deleted one. */
    public byte[] producersBeforeStart() {
        return Handover.of(contents.producers(), view.startOffset());
    }

    public Compaction compaction() {
        return compaction;
    }

    LogFiles files() {
        return home.files();
    }

    LogSpec spec() {
        return spec;
    }

    LogHome home() {
        return home;
    }

    LogContents contents() {
        return contents;
    }

    /** Any thread may ask. */
    boolean isDeleted() {
        return isDeleted;
    }
}
