package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import spool.harness.Cluster;

/** A first start, on a directory that is empty or, for Kafka, already formatted. */
record Launch(Stage stage) implements Trial {
    @Override
    public List<Double> run(Duration length) {
        Cluster cluster = stage.unlaunched(1);
        double millis = millisToStart(cluster);
        LockSupport.parkNanos(length.dividedBy(2).toNanos());
        return List.of(millis, cluster.residentBytes() / 1e6);
    }

    static double millisToStart(Cluster cluster) {
        long startNanos = System.nanoTime();
        cluster.start();
        return Meter.secondsSince(startNanos) * 1e3;
    }
}
