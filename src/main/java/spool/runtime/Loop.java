package spool.runtime;

import java.util.concurrent.Executor;

/**
 * One thread's work, done in turns. A turn runs the posted tasks, then the timers that are due, then the deferred
 * tasks. Only {@link #execute} may be called from other threads.
 *
 * <p>The queue has no limit of its own. What feeds it does: the byte budget, and the requests that one connection may
 * have in progress.
 */
public interface Loop extends Executor {
    /** Runs a task on this loop, after those posted before it. */
    @Override
    void execute(Runnable task);

    /** Runs a task at the end of this turn. This is how work is batched: collect during the turn, act once after it. */
    void defer(Runnable task);

    Timer schedule(long delayMs, Runnable task);

    /** A clock that never goes back, read once for each turn. Its zero means nothing. */
    long nowMs();

    /** Milliseconds since 1970, read once for each turn. It can jump, so never time anything with it. */
    long wallMs();
}
