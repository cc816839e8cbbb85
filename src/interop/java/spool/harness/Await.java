package spool.harness;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for something that happens in another process. */
public final class Await {
    private static final long PAUSE_NANOS = 2_000_000;

    private Await() {}

    /** Returns once the condition holds, or throws {@link IllegalStateException} naming what never happened. */
    public static void until(String what, Duration timeout, BooleanSupplier condition) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (!condition.getAsBoolean()) {
            if (Thread.currentThread().isInterrupted()) {
                throw new IllegalStateException("Interrupted while waiting until " + what);
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new IllegalStateException("Waited " + timeout.toMillis() + " ms in vain until " + what);
            }
            LockSupport.parkNanos(PAUSE_NANOS);
        }
    }
}
