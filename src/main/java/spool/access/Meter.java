package spool.access;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import spool.metadata.Quota;

/**
 * What has been used of one quota, kept as the time at which the quota will have paid for it all. A client that is
 * ahead of that time waits for it. One that is behind has credit, up to a burst.
 */
public final class Meter {
    private static final double NANOS_PER_SECOND = 1e9;
    private static final double PERCENT = 100;
    private static final long MAX_DEBT_NANOS = TimeUnit.DAYS.toNanos(1);

    private final double nanosPerUnit;
    private final long burstNanos;
    private final LongSupplier clock;
    private final AtomicLong paidAtNanos;

    Meter(Quota quota, long burstNanos, LongSupplier clock) {
        this.nanosPerUnit =
                (quota.key().kind() == Quota.Kind.REQUEST_PERCENTAGE ? PERCENT : NANOS_PER_SECOND) / quota.rate();
        this.burstNanos = burstNanos;
        this.clock = clock;
        this.paidAtNanos = new AtomicLong(clock.getAsLong() - burstNanos);
    }

    /** @param units bytes, or nanoseconds of a thread */
    public void charge(long units) {
        long nowNanos = clock.getAsLong();
        long costNanos = (long) Math.min(units * nanosPerUnit, MAX_DEBT_NANOS);
        paidAtNanos.updateAndGet(paidAt ->
                nowNanos + Math.min(Math.max(paidAt - nowNanos, -burstNanos) + costNanos, MAX_DEBT_NANOS));
    }

    /** How long the client must wait to be within its quota again. */
    public int debtMs() {
        return (int) TimeUnit.NANOSECONDS.toMillis(Math.max(0, paidAtNanos.get() - clock.getAsLong()));
    }

    /** Whether a new meter would be the same. */
    boolean isRested() {
        return clock.getAsLong() - paidAtNanos.get() >= burstNanos;
    }
}
