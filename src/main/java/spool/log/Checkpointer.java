package spool.log;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import spool.protocol.PartitionId;
import spool.runtime.Loop;
import spool.runtime.OncePerTurn;
import spool.runtime.Parallel;
import spool.runtime.Timer;

/**
 * Bounds the journal and the work of recovery. In the background, a checkpoint flushes the files of each log that has
 * changed, saves its state, and then frees the journal's older generation. It runs on the commit loop.
 */
final class Checkpointer {
    private final StoreResources resources;
    private final LogStore.Options options;
    private final Loop loop;
    private final Journal journal;
    private final CheckpointFile file;
    private final OncePerTurn save;
    private final List<Runnable> awaitingSave = new ArrayList<>();
    private final Set<CommitState> changed = new LinkedHashSet<>();
    private long changedBytes;
    private Timer timer = Timer.NONE;
    private boolean isRunning;
    private boolean isRecovered;
    private boolean wantsRoom;
    private Runnable onClosed;

    Checkpointer(StoreResources resources, LogStore.Options options, Journal journal, CheckpointFile file) {
        this.resources = resources;
        this.options = options;
        this.loop = resources.commitLoop();
        this.journal = journal;
        this.file = file;
        this.save = new OncePerTurn(loop, this::saveForWaiters);
    }

    /** These logs hold batches that came after their checkpoints, and count toward the next one. */
    void onRecovered(List<CommitState> logs) {
        isRecovered = true;
        wantsRoom |= options.directory().space().isFull();
        for (CommitState log : logs) {
            changed.add(log);
            changedBytes += log.written().appendedBytes();
        }
        startIfDue();
    }

    void onWritten(CommitState log, long newBytes) {
        changed.add(log);
        changedBytes += newBytes;
        startIfDue();
    }

    /** A checkpoint of one log, out of turn. Those that are ready together share a flush of the checkpoint file. */
    void saveNow(CommitState log, Log.Snapshot snapshot, Runnable onSaved) {
        flush(log, snapshot, () -> awaitSave(onSaved));
    }

    void saveSoon(LogCheckpoint checkpoint, Runnable onSaved) {
        file.put(checkpoint);
        awaitSave(onSaved);
    }

    private void awaitSave(Runnable onSaved) {
        awaitingSave.add(onSaved);
        save.request();
    }

    private void saveForWaiters() {
        if (awaitingSave.isEmpty()) return;
        file.save(file.journalGeneration(), false);
        awaitingSave.forEach(Runnable::run);
        awaitingSave.clear();
    }

    void forget(CommitState log, boolean hadFiles, Runnable onDurable) {
        changed.remove(log);
        PartitionId id = log.log().spec().id();
        if (hadFiles || file.has(id)) {
            remove(id, onDurable);
        } else {
            onDurable.run();
        }
    }

    void remove(PartitionId id, Runnable onDurable) {
        file.remove(id, journal.nextSequence());
        awaitSave(onDurable);
    }

    /** Before anything else is called durable, or recovery could mix a log with a removed one of the same partition. */
    void saveRemovals() {
        if (file.hasUnsavedRemovals()) saveForWaiters();
    }

    /** Whether the journal has grown so far while waiting for this checkpoint that it should take no more. */
    boolean isFarBehind() {
        return journal.generationBytes() / 2 > options.checkpointBytes();
    }

    /** The disk is full, and the journal's files may be much of the reason. */
    void freeJournal() {
        wantsRoom = true;
        if (isRecovered) startIfDue();
    }

    /** Checkpoints until nothing is left to recover. Appends must have stopped. */
    void close(Runnable onDone) {
        onClosed = onDone;
        startIfDue();
    }

    private void startIfDue() {
        if (isRunning) return;
        boolean hasWork = !changed.isEmpty() || journal.generationBytes() > 0;
        // No round uses the journal while the disk is full, so one checkpoint, or two after a crash, empties it.
        if (wantsRoom && journal.generationBytes() == 0) journal.deleteFiles();
        wantsRoom &=
                journal.generationBytes() > 0 && options.directory().space().isFull();
        if (hasWork && (onClosed != null || wantsRoom || changedBytes >= options.checkpointBytes())) {
            start();
        } else if (onClosed != null) {
            if (options.kind() == LogStore.Kind.PARTITIONS) file.save(file.journalGeneration(), true);
            journal.deleteFiles();
            onClosed.run();
            onClosed = null;
        } else if (!changed.isEmpty() && timer == Timer.NONE) {
            timer = loop.schedule(options.checkpointIntervalMs(), this::start);
        }
    }

    private void start() {
        isRunning = true;
        timer.cancel();
        timer = Timer.NONE;
        // After a crash in the middle of a checkpoint, both generations are already in use.
        if (journal.generation() == file.journalGeneration()) journal.startNextGeneration();
        List<CommitState> logs = List.copyOf(changed);
        changed.clear();
        changedBytes = 0;
        Parallel.forEach(logs, options.backgroundFlushes(), this::checkpoint, this::finish);
    }

    private void checkpoint(CommitState state, Runnable onDone) {
        Log log = state.log();
        log.spec().owner().execute(() -> {
            Log.Snapshot snapshot = state.hasEnded() ? null : log.snapshotForCheckpoint(options.producerExpiryMs());
            loop.execute(snapshot == null ? onDone : () -> flush(state, snapshot, onDone));
        });
    }

    private void flush(CommitState state, Log.Snapshot snapshot, Runnable onDone) {
        state.onWritten(snapshot.view());
        // Taken now: a truncation that comes during the flush voids entries that this older snapshot still needs.
        long journalFrom = state.journalFrom();
        state.flushFiles(resources, flusher -> flusher.flushAll(snapshot), () -> {
            saveRemovals();
            state.onDurable(snapshot.view());
            if (!state.hasEnded()) file.put(snapshot.checkpoint().withJournalFrom(journalFrom));
            onDone.run();
        });
    }

    private void finish() {
        file.save(journal.generation(), false);
        isRunning = false;
        startIfDue();
    }
}
