package spool.runtime;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What a turn is, for real and simulated loops alike. Subclasses say when one happens, and what time it is. */
public abstract class AbstractLoop implements Loop {
    /** Leaves room in a busy loop for its sockets, timers and deferred tasks. */
    private static final int MAX_TASKS_PER_TURN = 1024;

    private static final long LONGEST_DELAY_MS = Long.MAX_VALUE / 4;

    private final Queue<Runnable> posted = new ConcurrentLinkedQueue<>();
    private final Queue<Runnable> deferred = new ArrayDeque<>();
    private final Timers timers = new Timers();
    private long nowMs;
    private long wallMs;

    protected AbstractLoop() {}

    /** Called on the posting thread after each {@link #execute}: see to it that a turn follows. */
    protected abstract void onPosted();

    @Override
    public final void execute(Runnable task) {
        posted.add(task);
        onPosted();
    }

    @Override
    public final void defer(Runnable task) {
        deferred.add(task);
    }

    @Override
    public final Timer schedule(long delayMs, Runnable task) {
        return timers.add(nowMs + Math.min(delayMs, LONGEST_DELAY_MS), task);
    }

    @Override
    public final long nowMs() {
        return nowMs;
    }

    @Override
    public final long wallMs() {
        return wallMs;
    }

    protected final void beginTurn(long monotonicMs, long sinceEpochMs) {
        nowMs = monotonicMs;
        wallMs = sinceEpochMs;
    }

    protected final void runTasksAndTimers() {
        for (int i = 0; i < MAX_TASKS_PER_TURN; i++) {
            Runnable task = posted.poll();
            if (task == null) break;
            task.run();
        }
        timers.runDue(nowMs);
    }

    protected final void runDeferred() {
        for (Runnable task = deferred.poll(); task != null; task = deferred.poll()) task.run();
    }

    protected final boolean hasPostedTasks() {
        return !posted.isEmpty();
    }

    /** On the clock of {@link #nowMs}, or {@code Long.MAX_VALUE} with no timer set. */
    protected final long nextDeadlineMs() {
        return timers.nextDeadlineMs();
    }
}
