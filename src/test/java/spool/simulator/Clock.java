package spool.simulator;

import static spool.runtime.Invariants.check;

import java.time.Instant;

/** One machine's idea of the time. */
final class Clock {
    private static final long WALL_AT_START_MS =
            Instant.parse("2025-01-01T00:00:00Z").toEpochMilli();
    private static final long LATEST_ORIGIN_US = 1_000_000_000_000L;

    private final Simulation simulation;
    private double rate = 1;
    private long rateSetAtUs;
    private long readingThenUs;
    private long wallAheadMs;

    Clock(Simulation simulation) {
        this.simulation = simulation;
        this.rateSetAtUs = simulation.nowUs();
        // Origins differ, so that comparing the monotonic clocks of two machines goes as wrong as it really does.
        this.readingThenUs = simulation.random().nextLong(LATEST_ORIGIN_US);
        this.wallAheadMs = WALL_AT_START_MS + simulation.nowMs() - monotonicMs();
    }

    long monotonicMs() {
        return readingUs() / Simulation.US_PER_MS;
    }

    long wallMs() {
        return monotonicMs() + wallAheadMs;
    }

    /** The simulation's time when this clock will show the deadline. One too far off to count gives NEVER. */
    long whenUs(long deadlineMs) {
        return (long) Math.ceil(rateSetAtUs + ((double) deadlineMs * Simulation.US_PER_MS - readingThenUs) / rate);
    }

    void drift(double gain) {
        check(gain > -1, "a clock runs forwards", gain);
        readingThenUs = readingUs();
        rateSetAtUs = simulation.nowUs();
        rate = 1 + gain;
    }

    void jumpWall(long byMs) {
        wallAheadMs += byMs;
    }

    long wallErrorMs() {
        return wallMs() - WALL_AT_START_MS - simulation.nowMs();
    }

    private long readingUs() {
        return readingThenUs + (long) ((simulation.nowUs() - rateSetAtUs) * rate);
    }
}
