package spool.bench;

import static spool.bench.Figure.NO_TARGET;
import static spool.bench.Figure.cost;
import static spool.bench.Row.Method.COLD;
import static spool.bench.Row.Method.WARM;

import java.util.List;
import java.util.Map;
import spool.bench.RawProduce.Shape;

/** Workloads unlike the usual rows'. Unless one says otherwise, the target is only to be no slower than Kafka. */
final class VariedRows {
    private static final int KB = 1000;
    private static final Batch SMALL = Batch.random(1, 100);
    private static final Batch MEDIUM = Batch.random(16, KB);
    private static final List<Figure> PACED = List.of(
            Figure.rate("records/s", NO_TARGET),
            cost("p50", "us", NO_TARGET),
            cost("p99", "us", 2),
            cost("p99.9", "us", 2));
    private static final Peak RAW_PEAK = new Peak();
    private static final Peak JAVA_PEAK = new Peak();

    static final List<Row> ALL = List.of(
            raw("10b", "1,000 x 10 B a request", Shape.spread(8, 8, Batch.random(1000, 10)), Unit.BYTES),
            raw("900k", "one 900 KB record a request", Shape.spread(8, 8, Batch.random(1, 900 * KB)), Unit.BYTES),
            raw(
                    "keyed",
                    "200 x 300 B with keys and headers",
                    Shape.spread(8, 8, Batch.random(200, 300).withKeysAndHeaders()),
                    Unit.BYTES),
            raw("acks1", "'16k' with acks=1", Shape.spread(8, 8, MEDIUM.withLeaderAck()), Unit.BYTES),
            raw("1-connection", "'small' on one connection", Shape.spread(1, 1, SMALL), Unit.REQUESTS),
            raw("1000-connections", "'small' on 1,000 connections", Shape.spread(1000, 8, SMALL), Unit.REQUESTS),
            raw("hot", "'16k' into one partition", Shape.spread(8, 1, MEDIUM), Unit.BYTES),
            new Row(
                    "mixed",
                    "raw: '16k', with a reader at the end of each partition",
                    WARM,
                    Unit.BYTES.figures(1, NO_TARGET, NO_TARGET),
                    stage -> Tailing.raw(stage.shared(1), Shape.spread(8, 8, MEDIUM))),
            new Row(
                    "50-groups",
                    "50 Java consumers, each in its own group, tail one topic",
                    WARM,
                    Unit.BYTES.figures(1, NO_TARGET, NO_TARGET),
                    stage -> new Tailing(stage.shared(1), 50, Shape.spread(1, 1, MEDIUM))),
            new Row(
                    "cold",
                    "a raw reader catches up from the device, beside the 'latency' row",
                    WARM,
                    List.of(Figure.rate("MB/s", 1), cost("live p50", "us", 1), cost("live p99", "us", 1)),
                    stage -> new CatchUp(stage.shared(1))),
            new Row(
                    "paced",
                    "'small' at half of the first column's peak: from when a record is due until it is acknowledged",
                    WARM,
                    PACED,
                    stage -> Paced.raw(stage.shared(1), Shape.spread(16, 8, SMALL), RAW_PEAK)),
            new Row(
                    "paced-java",
                    "the same for 'producer'",
                    WARM,
                    PACED,
                    stage -> Paced.java(new JavaProduce(stage.shared(1), 6, KB), Map.of(), JAVA_PEAK)),
            new Row(
                    "paced-eager",
                    "'paced-java' with linger.ms=0",
                    WARM,
                    PACED,
                    stage -> Paced.java(new JavaProduce(stage.shared(1), 6, KB), Map.of("linger.ms", "0"), JAVA_PEAK)),
            new Row(
                    "kcat",
                    "kcat writes three million lines of 100 B, and reads them",
                    WARM,
                    List.of(cost("write", "ms", 1), cost("read", "ms", 1)),
                    stage -> OthersTools.kcat(stage.shared(1))),
            new Row(
                    "perf-tests",
                    "Kafka's ProducerPerformance and ConsumerPerformance: two million 1 KB records",
                    COLD,
                    List.of(
                            new Figure("producer", "MB/s", true, 1, NO_TARGET),
                            new Figure("consumer", "MB/s", true, 1, NO_TARGET)),
                    stage -> OthersTools.performance(stage.shared(1))),
            new Row(
                    "end-to-end",
                    "Kafka's EndToEndLatency: 20,000 records of 1 KB, acks=all",
                    COLD,
                    List.of(cost("mean", "us", 1)),
                    stage -> OthersTools.endToEndLatency(stage.shared(1))),
            new Row(
                    "first-record",
                    "launch until a group has consumed a record, with Kafka's Java clients",
                    COLD,
                    List.of(cost("time", "ms", 5)),
                    stage -> length -> List.of(Launch.millisToFirstRecord(stage.unlaunched(1)))),
            new Row(
                    "embedded",
                    "from EmbeddedCluster.start() until it returns, in a warm JVM; Spool in every column",
                    WARM,
                    List.of(cost("time", "ms", NO_TARGET)),
                    stage -> length -> List.of(Launch.millisToEmbed())),
            new Row(
                    "follower-x3",
                    "from a follower's launch until it has caught up with 2 GB",
                    COLD,
                    List.of(cost("time", "ms", 1)),
                    stage -> CatchUp.ofFollower(stage.shared(3))));

    private VariedRows() {}

    private static Row raw(String name, String description, Shape shape, Unit unit) {
        return new Row(
                name,
                "raw: " + description,
                WARM,
                unit.figures(1, NO_TARGET, NO_TARGET),
                stage -> new RawProduce(stage.shared(1), shape, unit));
    }
}
