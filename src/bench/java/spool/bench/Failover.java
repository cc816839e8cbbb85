package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Kills a partition's leader under Kafka's Java producer, which sends one record at a time. */
record Failover(Subject subject) implements Trial {
    private static final int RECORDS_ON_EACH_SIDE = 200;

    @Override
    public List<Double> run(Duration length) {
        Topic topic = subject.createTopic(1);
        double gapMs;
        try (var producer = JavaProduce.connect(subject, topic, Map.of("linger.ms", "0"))) {
            longestGapMs(producer, topic, () -> {});
            gapMs = longestGapMs(
                    producer, topic, subject.cluster().broker(topic.leader(0).id())::kill);
        }
        subject.cluster().start();
        subject.retire(subject.whenSettled(topic));
        return List.of(gapMs);
    }

    private static double longestGapMs(KafkaProducer<byte[], byte[]> producer, Topic topic, Runnable fault) {
        long lastNanos = System.nanoTime();
        double longestMs = 0;
        fault.run();
        for (int i = 0; i < RECORDS_ON_EACH_SIDE; i++) {
            Subject.get(producer.send(new ProducerRecord<>(topic.name(), new byte[100])));
            topic.acknowledge(0, 1);
            longestMs = Math.max(longestMs, 1000 * Meter.secondsSince(lastNanos));
            lastNanos = System.nanoTime();
        }
        return longestMs;
    }
}
