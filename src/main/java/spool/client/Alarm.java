package spool.client;

import spool.runtime.Loop;
import spool.runtime.OncePerTurn;
import spool.runtime.Timer;

/** Runs a task at the end of a turn: this one, or that of the earliest time asked for since it last ran. */
final class Alarm {
    private static final long NEVER = Long.MAX_VALUE;

    private final Loop loop;
    private final OncePerTurn task;
    private Timer timer = Timer.NONE;
    private long dueMs = NEVER;
    private boolean isStopped;

    Alarm(Loop loop, Runnable task) {
        this.loop = loop;
        this.task = new OncePerTurn(loop, () -> {
            if (!isStopped) task.run();
        });
    }

    void now() {
        task.request();
    }

    void at(long timeMs) {
        if (timeMs >= dueMs || isStopped) return;
        timer.cancel();
        dueMs = timeMs;
        timer = loop.schedule(Math.max(timeMs, loop.nowMs()) - loop.nowMs(), () -> {
            dueMs = NEVER;
            now();
        });
    }

    void stop() {
        isStopped = true;
        timer.cancel();
    }
}
