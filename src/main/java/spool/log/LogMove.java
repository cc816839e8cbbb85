package spool.log;

import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import spool.runtime.Loop;
import spool.runtime.Refusal;
import spool.runtime.Timer;

/**
 * Takes a log to another of the broker's directories. It belongs to the log's owner.
 *
 * <p>The files are copied while the log goes on. Then the log is frozen for a few flushes: the copy is completed, gets
 * a checkpoint and its proper name, and the original is removed. Nothing is appended until all of that is durable, so a
 * crash leaves one copy, or two that are the same.
 */
public final class LogMove {
    private enum Stage {
        /** The log is in use, and the copy is catching up with it. */
        COPYING,
        /** The log stands still, and the copy is being completed. This is the last stage that can be cancelled. */
        FROZEN,
        /** The log reads the new files. The old ones are yet to be removed. */
        SWITCHED,
        /** The new files are durable under their name, and the old ones are being removed. */
        LEAVING,
        OVER
    }

    private final Log log;
    private final Loop owner;
    private final LogHome source;
    private final Committer committer;
    private final StoreResources target;
    private final MovePace pace;
    private final LogCopy copy;
    private final Logger logger;
    private final long maxFrozenMs;
    private Runnable onFreeze;
    private List<Segment> sourceSegments;
    private boolean isCopyInUse;
    private Timer deadline = Timer.NONE;
    private volatile Stage stage = Stage.COPYING;

    LogMove(Log log, Committer committer, MovePace pace, long maxFrozenMs, Logger logger) {
        this.log = log;
        this.owner = log.spec().owner();
        this.source = log.home();
        this.committer = committer;
        this.target = committer.resources();
        this.pace = pace;
        this.maxFrozenMs = maxFrozenMs;
        this.logger = logger;
        var files =
                new LogFiles(target.disk(), target.scratchDirectory(log.spec().id()));
        this.copy = new LogCopy(target.directory(), files, log.spec().id().topicId());
    }

    /** @param newOnFreeze must stop whatever would append. The log's listener hears when it may go on */
    public void start(Runnable newOnFreeze) {
        onFreeze = newOnFreeze;
        pace.awaitTurn(owner, this::copySome);
    }

    private void copySome(MovePace.Turn turn) {
        if (!log.isUsable()) giveUp("it is offline");
        if (target().health().hasFailed()) onFailed(target());
        if (stage != Stage.COPYING || log.isCutting()) {
            endTurn(turn, 0);
            return;
        }
        List<LogCopy.Part> parts = LogCopy.partsOf(log.snapshot());
        inBackground(() -> copy.advance(parts, turn.maxBytes()), sizeBytes -> {
            boolean hasCaughtUp = sizeBytes >= 0 && sizeBytes < turn.maxBytes();
            if (hasCaughtUp && stage == Stage.COPYING && !log.isCutting()) freeze();
            endTurn(turn, Math.max(sizeBytes, 0));
        });
    }

    private void endTurn(MovePace.Turn turn, long sizeBytes) {
        turn.end(sizeBytes);
        if (stage == Stage.COPYING) pace.awaitTurn(owner, this::copySome);
    }

    private void freeze() {
        stage = Stage.FROZEN;
        // A target that has stopped answering must not keep writers from a log whose own disk is well.
        deadline = owner.schedule(maxFrozenMs, () -> giveUp("its last step has taken over " + maxFrozenMs + " ms"));
        onFreeze.run();
        log.freeze(this::completeCopy);
    }

    private void completeCopy(Log.Snapshot snapshot) {
        if (stage != Stage.FROZEN) return;
        List<LogCopy.Part> parts = LogCopy.partsOf(snapshot);
        LongSupplier complete = () -> {
            copy.complete(parts, snapshot.view().epochs());
            return 0;
        };
        inBackground(complete, result -> {
            if (result < 0) giveUp("its files were closed");
            if (stage != Stage.FROZEN) return;
            committer.adopt(
                    snapshot.checkpoint(), journalFrom -> owner.execute(() -> switchOver(snapshot, journalFrom)));
        });
    }

    private void switchOver(Log.Snapshot snapshot, long journalFrom) {
        if (stage != Stage.FROZEN) return;
        var files =
                new LogFiles(target.disk(), target().path().resolve(log.name().toString()));
        if (snapshot.view().segments().isEmpty()) {
            discardCopy();
        } else {
            target.disk().rename(copy.directory(), files.directory());
        }
        if (target().health().hasFailed()) return; // The news of that is on its way.
        stage = Stage.SWITCHED;
        deadline.cancel();
        sourceSegments = snapshot.view().segments();
        log.moveTo(files, committer, snapshot.checkpoint(), journalFrom);
        target.diskThreads().execute(() -> {
            target.disk().flushDirectory(target().path());
            owner.execute(this::leaveSource);
        });
    }

    private void leaveSource() {
        if (stage != Stage.SWITCHED) return;
        stage = Stage.LEAVING;
        source.vacate(sourceSegments, () -> owner.execute(this::finish));
        if (source.store().directory().health().hasFailed()) finish();
    }

    private void finish() {
        if (stage == Stage.OVER) return;
        stage = Stage.OVER;
        logger.log(Level.INFO, "Moved " + log.name() + " to " + target().path());
        log.thaw();
    }

    /**
     * Gives the job's result to the owner, or -1 if it failed. A file that was closed has only been dropped from the
     * log.
     */
    private void inBackground(LongSupplier job, LongConsumer onDone) {
        isCopyInUse = true;
        LongConsumer end = result -> {
            isCopyInUse = false;
            if (stage == Stage.OVER) discardCopy();
            onDone.accept(result);
        };
        target.readThreads().execute(() -> {
            try {
                long result = job.getAsLong();
                owner.execute(() -> end.accept(result));
            } catch (UncheckedIOException | Refusal e) {
                owner.execute(() -> {
                    if (!(e.getCause() instanceof ClosedChannelException)) giveUp(e.getMessage());
                    end.accept(-1);
                });
            }
        });
    }

    /** Work that was handed to a directory that has failed will never be finished. */
    public void onFailed(DataDirectory directory) {
        boolean isSource = directory == source.store().directory();
        if (isSource || directory == target()) giveUp(directory.path() + " has failed");
        if (isSource && stage == Stage.LEAVING) finish();
    }

    private void giveUp(String reason) {
        if (cancel()) logger.log(Level.WARNING, "Can't move " + log.name() + " to " + target().path() + ": " + reason);
    }

    /** Leaves the log where it was. False if it is too late for that. */
    public boolean cancel() {
        Stage was = stage;
        if (was != Stage.COPYING && was != Stage.FROZEN) return false;
        stage = Stage.OVER;
        deadline.cancel();
        if (!isCopyInUse) discardCopy();
        if (was == Stage.FROZEN) {
            committer.disown(log.spec().id());
            log.thaw();
        }
        return true;
    }

    /** The log is about to be deleted, and must leave nothing in either directory. */
    public void abandon() {
        if (!cancel()) leaveSource();
    }

    private void discardCopy() {
        target.diskThreads().execute(copy::discard);
    }

    /** Any thread may ask, as for those that follow. */
    public boolean isOver() {
        return stage == Stage.OVER;
    }

    public DataDirectory target() {
        return target.directory();
    }

    public long copiedBytes() {
        return copy.copiedBytes();
    }

    /** Every segment below it has been copied. */
    public long copiedOffset() {
        return copy.copiedOffset();
    }
}
