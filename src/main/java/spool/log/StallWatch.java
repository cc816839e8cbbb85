package spool.log;

import java.util.LinkedHashMap;
import java.util.Map;
import spool.runtime.Loop;

/**
 * Notices a disk that does not answer. The commit loop may itself be the one that is stuck, so the question comes from
 * another loop, and no answer is an answer too. A directory that has flushed nothing is not asked.
 */
final class StallWatch {
    private final DataDirectory directory;
    private final Loop commitLoop;

    /** On the commit loop: the logs that have a job on a disk thread, and since when, oldest first. */
    private final Map<CommitState, Long> busySinceMs = new LinkedHashMap<>();

    private Long askedAtMs; // On the asking loop, like the next. Null unless an answer is due.
    private boolean wasBusy;

    StallWatch(DataDirectory directory, Loop commitLoop) {
        this.directory = directory;
        this.commitLoop = commitLoop;
    }

    void onJobStarted(CommitState log) {
        busySinceMs.put(log, commitLoop.nowMs());
    }

    void onJobEnded(CommitState log) {
        busySinceMs.remove(log);
    }

    /** Brings the directory's health up to date. Call it at intervals, always on the same loop. */
    void check(Loop asker, long limitMs) {
        DirectoryHealth health = directory.health();
        if (askedAtMs != null) {
            if (asker.nowMs() - askedAtMs > limitMs) health.setStalled(true);
            return;
        }
        if (!health.takeActivity() && !wasBusy) return;
        askedAtMs = asker.nowMs();
        commitLoop.execute(() -> {
            directory.requirePresent();
            boolean isBusy = !busySinceMs.isEmpty();
            boolean isStalled = isBusy
                    && commitLoop.nowMs() - busySinceMs.values().iterator().next() > limitMs;
            asker.execute(() -> {
                askedAtMs = null;
                wasBusy = isBusy;
                health.setStalled(isStalled);
            });
        });
    }
}
