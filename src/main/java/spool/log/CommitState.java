package spool.log;

import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/** What the committer knows about one log. It belongs to the commit loop. */
final class CommitState {
    private final Log log;
    private final LogFlusher flusher;
    private final Deque<Runnable> jobs = new ArrayDeque<>(0);
    private LogView written;
    private LogView committed;
    private long bytesSentToFiles;
    private boolean isInRound;
    private long journalFrom;
    private volatile boolean hasEnded;

    CommitState(Log log, LogFlusher flusher, LogView durable, long journalFrom) {
        this.journalFrom = journalFrom;
        this.log = log;
        this.flusher = flusher;
        this.written = durable;
        this.committed = durable;
        this.bytesSentToFiles = durable.appendedBytes();
    }

    Log log() {
        return log;
    }

    LogView written() {
        return written;
    }

    /** Returns how many bytes are news. */
    long onWritten(LogView view) {
        long newBytes = view.appendedBytes() - written.appendedBytes();
        if (newBytes > 0) written = view;
        return Math.max(newBytes, 0);
    }

    /** The log has been cut. What the journal has of it so far, and what was waiting for a round, no longer count. */
    void rewind(LogView view, long nextJournalSequence) {
        written = view;
        committed = view;
        journalFrom = nextJournalSequence;
    }

    long journalFrom() {
        return journalFrom;
    }

    long uncommittedBytes() {
        return written.appendedBytes() - committed.appendedBytes();
    }

    /** About how much has been written since its own files were last told to flush, a checkpoint aside. */
    long bytesOnlyInJournal() {
        return written.appendedBytes() - bytesSentToFiles;
    }

    /** Makes all that has been written durable in its own files. */
    void flushBatches(StoreResources resources, Runnable onDone) {
        LogView view = written;
        bytesSentToFiles = view.appendedBytes();
        flushFiles(resources, flusher -> flusher.flushBatches(view), () -> {
            onDurable(view);
            onDone.run();
        });
    }

    void onDurable(LogView view) {
        if (view.appendedBytes() <= committed.appendedBytes()) return;
        committed = view;
        log.spec().owner().execute(() -> log.onFlushed(view));
    }

    /** False if it is already waiting for a round, or for the flush that a round started. */
    boolean enterRound() {
        if (isInRound) return false;
        isInRound = true;
        return true;
    }

    void leaveRound() {
        isInRound = false;
    }

    /**
     * Runs a job on a disk thread, after this log's earlier ones, and then {@code onDone} on the commit loop. Two
     * flushes of a file must not overlap, because only one of them would hear of a failure.
     */
    void flushFiles(StoreResources resources, Consumer<LogFlusher> job, Runnable onDone) {
        jobs.add(() -> {
            unlessDeleted(() -> job.accept(flusher));
            resources.commitLoop().execute(() -> {
                jobs.remove();
                resources.stalls().onJobEnded(this);
                if (!jobs.isEmpty()) startJob(resources);
                onDone.run();
            });
        });
        if (jobs.size() == 1) startJob(resources);
    }

    private void startJob(StoreResources resources) {
        resources.stalls().onJobStarted(this);
        resources.diskThreads().execute(jobs.element());
    }

    /** The owner may delete the files at any moment, and then nobody is waiting for them to be durable. */
    void unlessDeleted(Runnable action) {
        try {
            if (!hasEnded) action.run();
        } catch (UncheckedIOException e) {
            if (!hasEnded) throw e;
        }
    }

    /** The log has been deleted, or has left this directory. Its owner calls this, and any thread may ask. */
    void end() {
        hasEnded = true;
    }

    boolean hasEnded() {
        return hasEnded;
    }
}
