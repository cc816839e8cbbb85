package spool.bench;

import java.util.List;

/** The rows about a topic of 3,000 partitions. */
final class ManyPartitions {
    private static final RawProduce.Shape ONE_RECORD_EACH = RawProduce.Shape.wide(1, 3000, Batch.random(1, 100));

    private ManyPartitions() {}

    static Trial create(Subject subject) {
        return length -> {
            var meter = new Meter(subject.cluster());
            return subject.withTopic(ONE_RECORD_EACH.partitions(), topic -> {
                ONE_RECORD_EACH.fill(topic, 1);
                Meter.Reading reading = meter.read();
                return List.of(reading.seconds() * 1e3, reading.cpuSeconds() * 1e3);
            });
        };
    }

    static Trial relaunch(Subject subject) {
        Topic topic = subject.createTopic(ONE_RECORD_EACH.partitions());
        return length -> {
            // Without new writes, a broker that saved its work while recovering would have nothing to do next time.
            ONE_RECORD_EACH.fill(topic, 1);
            subject.cluster().broker().kill();
            double millis = Launch.millisToStart(subject.cluster());
            subject.awaitLeaders(topic);
            ReadBack.check(topic);
            return List.of(millis);
        };
    }
}
