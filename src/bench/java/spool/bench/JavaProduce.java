package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka's Java producer at its defaults, sending records without keys as fast as it takes them. */
record JavaProduce(Subject subject, int partitions, int valueBytes) implements Trial {
    static KafkaProducer<byte[], byte[]> connect(Subject subject, Topic topic, Map<String, String> settings) {
        var producer = new KafkaProducer<>(
                subject.clientSettings(settings), new ByteArraySerializer(), new ByteArraySerializer());
        producer.partitionsFor(topic.name()); // Connects, and fetches the metadata, before the clock starts.
        return producer;
    }

    @Override
    public List<Double> run(Duration length) {
        return subject.withTopic(partitions, topic -> {
            try (var producer = connect(subject, topic, Map.of())) {
                return measure(producer, topic, length);
            }
        });
    }

    private List<Double> measure(KafkaProducer<byte[], byte[]> producer, Topic topic, Duration length) {
        var record = new ProducerRecord<byte[], byte[]>(
                topic.name(), Batch.random(1, valueBytes).values().get(0));
        var failure = new AtomicReference<Exception>();
        // Callbacks run on the producer's one thread, and flush() waits for them.
        Callback count = (metadata, error) -> {
            if (error == null) topic.acknowledge(metadata.partition(), 1);
            else failure.set(error);
        };
        var meter = new Meter(subject.cluster());
        for (long sentBytes = 0; meter.isWithin(length) && sentBytes < Subject.MAX_RUN_BYTES; sentBytes += valueBytes) {
            producer.send(record, count);
        }
        producer.flush();
        Meter.Reading reading = meter.read();
        if (failure.get() != null) throw new IllegalStateException(failure.get());
        return Unit.BYTES.sample(reading, topic.acknowledged(), topic.acknowledged() * valueBytes);
    }
}
