package spool.bench;

import java.time.Duration;
import spool.harness.Cluster;

/** A stopwatch that also follows the brokers' CPU time. */
final class Meter {
    private final Cluster cluster;
    private final Duration startCpu;
    private final long startNanos;

    record Reading(double seconds, double cpuSeconds) {}

    Meter(Cluster cluster) {
        this.cluster = cluster;
        startCpu = cluster.cpuTime();
        startNanos = System.nanoTime();
    }

    boolean isWithin(Duration length) {
        return System.nanoTime() - startNanos < length.toNanos();
    }

    Reading read() {
        return new Reading(
                secondsSince(startNanos), cluster.cpuTime().minus(startCpu).toNanos() / 1e9);
    }

    static double secondsSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
