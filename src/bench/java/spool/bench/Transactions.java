package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import spool.harness.Await;

/** Kafka's Java producer, committing one transaction after another. Each has a record in each of three partitions. */
record Transactions(Subject subject) implements Trial {
    private static final int PARTITIONS = 3;
    private static final int VALUE_BYTES = 100;

    /** A record and a marker. */
    private static final int OFFSETS_PER_TRANSACTION = 2;

    static List<Figure> figures(double target) {
        return List.of(Figure.rate("transactions/s", target), Figure.cost("CPU", "us/transaction", Figure.NO_TARGET));
    }

    @Override
    public List<Double> run(Duration length) {
        return subject.withTopic(PARTITIONS, topic -> {
            try (var producer = JavaProduce.connect(subject, topic, Map.of("transactional.id", topic.name()))) {
                producer.initTransactions();
                commitOne(producer, topic); // The first one also connects to the leaders.
                var meter = new Meter(subject.cluster());
                int count = 0;
                do {
                    commitOne(producer, topic);
                    count++;
                } while (meter.isWithin(length));
                Meter.Reading reading = meter.read();
                readCommitted(topic);
                return Unit.REQUESTS.sample(reading, count, 0);
            }
        });
    }

    private static void commitOne(KafkaProducer<byte[], byte[]> producer, Topic topic) {
        producer.beginTransaction();
        topic.indexes()
                .forEach(partition ->
                        producer.send(new ProducerRecord<>(topic.name(), partition, null, new byte[VALUE_BYTES])));
        producer.commitTransaction();
        topic.indexes().forEach(partition -> topic.acknowledge(partition, OFFSETS_PER_TRANSACTION));
    }

    private void readCommitted(Topic topic) {
        var bytes = new ByteArrayDeserializer();
        var settings = subject.clientSettings(Map.of("isolation.level", "read_committed", "fetch.max.wait.ms", "20"));
        try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
            consumer.assign(topic.partitions());
            topic.partitions().forEach(partition -> consumer.seek(partition, 0));
            var unread = new AtomicLong(topic.acknowledged() / OFFSETS_PER_TRANSACTION);
            Await.until(
                    "every committed record is read",
                    Subject.PATIENCE,
                    () -> unread.addAndGet(-consumer.poll(Duration.ofMillis(20)).count()) == 0);
        }
    }
}
