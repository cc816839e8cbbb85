package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The rows in which one of Kafka's Java consumers has a group to itself. */
final class JavaGroups {
    private static final RawProduce.Shape ONE_RECORD_EACH = RawProduce.Shape.wide(1, 3, Batch.random(1, 100));

    private JavaGroups() {}

    static Trial subscribe(Subject subject) {
        return length -> subject.withTopic(ONE_RECORD_EACH.partitions(), topic -> {
            ONE_RECORD_EACH.fill(topic, 1);
            return List.of(
                    millisToFirstRecord(subject, topic, "classic"), millisToFirstRecord(subject, topic, "consumer"));
        });
    }

    /** One consumer serves every run, so that warming is not spent on waiting to join. */
    static Trial commit(Subject subject) {
        Topic topic = subject.createTopic(ONE_RECORD_EACH.partitions());
        ONE_RECORD_EACH.fill(topic, 1);
        var consumer = connect(subject, topic, "classic");
        readFirst(consumer, topic);
        TopicPartition partition = topic.partitions().get(0);
        return new Trial() {
            private long offset;

            @Override
            public List<Double> run(Duration length) {
                long firstOffset = offset;
                var meter = new Meter(subject.cluster());
                do {
                    consumer.commitSync(Map.of(partition, new OffsetAndMetadata(++offset)));
                } while (meter.isWithin(length));
                Meter.Reading reading = meter.read();
                long stored =
                        consumer.committed(Set.of(partition)).get(partition).offset();
                if (stored != offset) throw new IllegalStateException("Committed " + offset + ", but read " + stored);
                return Unit.REQUESTS.sample(reading, offset - firstOffset, 0);
            }

            @Override
            public void close() {
                consumer.close();
                subject.retire(topic);
            }
        };
    }

    private static double millisToFirstRecord(Subject subject, Topic topic, String protocol) {
        try (var consumer = connect(subject, topic, protocol)) {
            long startNanos = System.nanoTime();
            readFirst(consumer, topic);
            return Meter.secondsSince(startNanos) * 1e3;
        }
    }

    private static void readFirst(KafkaConsumer<byte[], byte[]> consumer, Topic topic) {
        consumer.subscribe(List.of(topic.name()));
        if (consumer.poll(Subject.PATIENCE).isEmpty()) throw new IllegalStateException("poll() brought no record");
    }

    /** Closing waits for the fetch that is parked, so that is kept short. No timed fetch has to wait. */
    private static KafkaConsumer<byte[], byte[]> connect(Subject subject, Topic topic, String protocol) {
        var settings = Map.of(
                "group.id", topic.name() + "-" + protocol,
                "group.protocol", protocol,
                "auto.offset.reset", "earliest",
                "enable.auto.commit", "false",
                "fetch.max.wait.ms", "20");
        var bytes = new ByteArrayDeserializer();
        return new KafkaConsumer<>(subject.clientSettings(settings), bytes, bytes);
    }
}
