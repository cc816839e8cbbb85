package spool.bench;

import static spool.bench.Figure.NO_TARGET;
import static spool.bench.Figure.cost;
import static spool.bench.Row.Method.COLD;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.MetadataRequestData;
import spool.bench.RawProduce.Shape;

/** How each cost follows the number of partitions. Each run has a new cluster, and topics of up to 5,000 partitions. */
final class Scale {
    private static final int MAX_TOPIC_PARTITIONS = 5000;
    private static final int METADATA_REQUESTS = 15;
    private static final Batch RECORD = Batch.random(1, 100);

    static final List<Row> ROWS = List.of(row(1000, 1), row(10_000, 1), row(100_000, 1), row(1000, 3), row(10_000, 3));

    private final Subject subject;
    private final List<Topic> topics = new ArrayList<>();

    private Scale(Subject subject) {
        this.subject = subject;
    }

    private static Row row(int partitions, int nodes) {
        List<Figure> figures = List.of(
                cost("create", "ms", NO_TARGET),
                cost("write to each", "ms", NO_TARGET),
                cost("Metadata", "ms", NO_TARGET),
                cost("one write", "us", NO_TARGET),
                cost("idle CPU", "ms/s", NO_TARGET),
                cost("resident", "MB", NO_TARGET),
                cost(nodes == 1 ? "restart" : "failover", "ms", NO_TARGET));
        return new Row(
                "scale-" + partitions / 1000 + "k" + (nodes == 1 ? "" : "-x" + nodes),
                "%,d partitions on %d node(s)".formatted(partitions, nodes),
                COLD,
                figures,
                stage -> length -> {
                    List<Double> sample =
                            new Scale(stage.fresh(nodes)).run((int) Trial.scale(partitions, length), length);
                    stage.close();
                    return sample;
                });
    }

    private List<Double> run(int partitions, Duration length) {
        double createMs = millis(() -> {
            for (int left = partitions; left > 0; left -= MAX_TOPIC_PARTITIONS) {
                topics.add(subject.createTopic(Math.min(left, MAX_TOPIC_PARTITIONS)));
            }
        });
        double writeMs = millis(this::writeToEach);
        double metadataMs = metadataMillis();
        double oneWriteMicros = oneWriteMicros(length);
        double idleCpu = idleCpuMillis(length);
        double residentMb = subject.cluster().residentBytes() / 1e6;
        double recoveryMs = subject.cluster().brokers().size() == 1 ? restartMillis() : failoverMillis();
        return List.of(createMs, writeMs, metadataMs, oneWriteMicros, idleCpu, residentMb, recoveryMs);
    }

    private void writeToEach() {
        for (Topic topic : topics) {
            Shape.wide(1, topic.partitions().size(), RECORD).fill(topic, 1);
        }
    }

    /** For all topics, until the reply has been received, but not parsed. */
    private double metadataMillis() {
        try (var wire = new Wire(topics.get(0).leader(0), 64 << 20)) {
            Runnable ask =
                    () -> wire.call(new MetadataRequestData().setTopics(null), (short) 12, (reply, version) -> reply);
            return Series.quantile(DoubleStream.generate(() -> millis(ask)).limit(METADATA_REQUESTS), 0.5);
        }
    }

    /** The median time until one record is acknowledged. */
    private double oneWriteMicros(Duration length) {
        List<Producer> producer = Producer.connect(topics.get(0), IntStream.of(0), RECORD);
        var micros = DoubleStream.builder();
        for (var meter = new Meter(subject.cluster()); meter.isWithin(length); ) {
            int sent = producer.get(0).sent();
            micros.add(1e3 * millis(() -> Pipeline.drive(producer, each -> each.sent() == sent)));
        }
        producer.forEach(Pipeline::close);
        return Series.quantile(micros.build(), 0.5);
    }

    private double idleCpuMillis(Duration length) {
        LockSupport.parkNanos(length.toNanos()); // For the compiler to finish.
        var meter = new Meter(subject.cluster());
        LockSupport.parkNanos(2 * length.toNanos());
        Meter.Reading reading = meter.read();
        return 1e3 * reading.cpuSeconds() / reading.seconds();
    }

    /** After kill -9. */
    private double restartMillis() {
        subject.cluster().broker().kill();
        double millis = Launch.millisToStart(subject.cluster());
        topics.forEach(subject::awaitLeaders);
        topics.forEach(ReadBack::check);
        return millis;
    }

    /** From killing the quorum's leader until every partition has a leader that answers. */
    private double failoverMillis() {
        int victim = Subject.get(subject.admin().describeMetadataQuorum().quorumInfo())
                .leaderId();
        return millis(() -> {
            subject.cluster().broker(victim).kill();
            topics.forEach(subject::awaitLeaders);
        });
    }

    private static double millis(Runnable work) {
        long startNanos = System.nanoTime();
        work.run();
        return Meter.secondsSince(startNanos) * 1e3;
    }
}
