package spool.log;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import spool.protocol.PartitionId;
import spool.runtime.Loop;
import spool.runtime.OncePerTurn;

/**
 * Group commit for one directory. A round takes every log that has been written to since the last one. Small amounts
 * are copied to the journal, and one flush covers them all. A large amount is not worth writing twice, so that log
 * flushes its own segment, on a disk thread, and rejoins the rounds afterwards. A round starts as soon as the last one
 * ends.
 */
final class Committer {
    /**
     * A log's segment is flushed once it lacks this many times the most that one round journals: by default, a
     * megabyte.
     */
    private static final long TRICKLE_FACTOR = 4;

    private final StoreResources resources;
    private final Loop loop;
    private final Journal journal;
    private final Checkpointer checkpointer;
    private final int maxJournaledBytes;
    private final OncePerTurn round;
    private final List<CommitState> waiting = new ArrayList<>();
    private final List<CommitState> journaled = new ArrayList<>();
    private boolean isTrickling;

    Committer(StoreResources resources, Journal journal, Checkpointer checkpointer, int maxJournaledBytes) {
        this.resources = resources;
        this.loop = resources.commitLoop();

        this.journal = journal;
        this.checkpointer = checkpointer;
        this.maxJournaledBytes = maxJournaledBytes;
        this.round = new OncePerTurn(loop, this::runRound);
    }

    /** Called by the log's owner after a write. */
    void submit(CommitState log, LogView written, boolean wantsFlush) {
        loop.execute(() -> {
            checkpointer.onWritten(log, log.onWritten(written));
            if (wantsFlush) enqueue(log);
        });
    }

    /** Called by the log's owner: saves a checkpoint now, then changes the files to match, then tells the owner. */
    void save(CommitState log, Log.Snapshot snapshot, Consumer<LogFlusher> changeFiles, Runnable onDone) {
        loop.execute(() -> checkpointer.saveNow(
                log,
                snapshot,
                () -> log.flushFiles(
                        resources, changeFiles, () -> log.log().spec().owner().execute(onDone))));
    }

    /** Called by the log's owner: does something to the log's files, ahead of whatever it asks for next. */
    void runInOrder(CommitState log, Consumer<LogFlusher> job) {
        loop.execute(() -> log.flushFiles(resources, job, () -> {}));
    }

    /** Like {@link #save}, for a log that has lost its end. */
    void rewind(CommitState log, Log.Snapshot snapshot, Runnable cutFiles, Runnable onDone) {
        loop.execute(() -> log.rewind(snapshot.view(), journal.nextSequence()));
        save(
                log,
                snapshot,
                flusher -> {
                    cutFiles.run();
                    flusher.resetTo(snapshot.checkpoint());
                },
                onDone);
    }

    /** Called by the log's owner. The directory is null if the log had none. */
    void remove(CommitState log, Path doomedDirectory, Runnable onDurable) {
        loop.execute(() -> checkpointer.forget(log, doomedDirectory != null, () -> {
            // No sooner, or a power cut could leave half of the files under the old name.
            if (doomedDirectory != null) {
                resources.diskThreads().execute(() -> resources.disk().deleteDirectory(doomedDirectory));
            }
            onDurable.run();
        }));
    }

    /** Saves the checkpoint of a log that is moving here, and gives the first journal entry that can be its own. */
    void adopt(LogCheckpoint checkpoint, LongConsumer onSaved) {
        loop.execute(() -> {
            long journalFrom = journal.nextSequence();
            checkpointer.saveSoon(checkpoint.withJournalFrom(journalFrom), () -> onSaved.accept(journalFrom));
        });
    }

    /** Takes back {@link #adopt}. */
    void disown(PartitionId id) {
        loop.execute(() -> checkpointer.remove(id, () -> {}));
    }

    StoreResources resources() {
        return resources;
    }

    private void enqueue(CommitState log) {
        if (log.uncommittedBytes() == 0 || !log.enterRound()) return;
        waiting.add(log);
        round.request();
    }

    private void runRound() {
        checkpointer.saveRemovals();
        for (CommitState log : waiting) {
            if (suitsJournal(log)) {
                copyToJournal(log);
            } else {
                flushOwnFiles(log);
            }
        }
        waiting.clear();
        flushJournal();
    }

    private boolean suitsJournal(CommitState log) {
        LogView view = log.written();
        long sizeBytes = log.uncommittedBytes();
        if (sizeBytes == 0) return true; // A checkpoint or a truncation came first.
        return sizeBytes <= maxJournaledBytes
                && sizeBytes <= view.sizeOf(view.lastSegment())
                && !checkpointer.isFarBehind()
                && !resources.directory().space().isFull();
    }

    private void copyToJournal(CommitState log) {
        int sizeBytes = (int) log.uncommittedBytes();
        if (!journal.hasRoomInRound(sizeBytes)) flushJournal();
        log.unlessDeleted(() -> journal.add(log.log().spec().id(), log.written(), sizeBytes));
        journaled.add(log);
    }

    private void flushJournal() {
        long startNanos = resources.flushTimer().start();
        journal.flush();
        if (!journaled.isEmpty()) resources.flushTimer().stop(startNanos);
        for (CommitState log : journaled) {
            log.onDurable(log.written());
            log.leaveRound();
            trickle(log);
        }
        journaled.clear();
    }

    /**
     * A flush of the journal waits for whatever the device is already writing. Were a busy log's segment left to the
     * next checkpoint, every commit would then stall behind all of it: see the {@code paced-java} row of the benchmark.
     */
    private void trickle(CommitState log) {
        if (isTrickling || log.bytesOnlyInJournal() < TRICKLE_FACTOR * maxJournaledBytes) return;
        isTrickling = true;
        log.flushBatches(resources, () -> isTrickling = false);
    }

    private void flushOwnFiles(CommitState log) {
        long startNanos = resources.flushTimer().start();
        log.flushBatches(resources, () -> {
            resources.flushTimer().stop(startNanos);
            log.leaveRound();
            if (!log.hasEnded()) enqueue(log);
        });
    }
}
