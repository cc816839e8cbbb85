package spool.bench;

import java.time.Duration;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToIntFunction;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import spool.bench.RawProduce.Shape;

/**
 * Sends at a fixed rate, and times each record from when it was due. A broker that stalls is so charged for all the
 * records that had to wait, and not only for the one that was under way.
 */
final class Paced {
    private static final long TICK_NANOS = 50_000;

    private final double nanosEach;
    private final double[] micros;
    private final long startNanos = System.nanoTime();

    private Paced(double perSecond, Duration length) {
        nanosEach = 1e9 / perSecond;
        micros = new double[(int) (length.toNanos() / nanosEach)];
    }

    static Trial raw(Subject subject, Shape shape, Peak peak) {
        return length -> {
            double perSecond = peak.of(() -> new RawProduce(subject, shape, Unit.REQUESTS)
                            .run(length)
                            .get(0))
                    / 2;
            return subject.withTopic(shape.partitions(), topic -> {
                List<Producer> producers = shape.connect(topic);
                Pipeline.drive(producers, producer -> producer.sent() == 0); // The first write makes the files.
                List<Double> figures = new Paced(perSecond, length).drive(producers);
                producers.forEach(Pipeline::close);
                return figures;
            });
        };
    }

    /** The connections take the records in turn. */
    private List<Double> drive(List<Producer> producers) {
        var firsts = new IdentityHashMap<Pipeline, Integer>();
        for (Producer producer : producers) {
            int first = firsts.size() - producer.sent() * producers.size();
            firsts.put(producer, first);
            producer.onAnswer(number -> acknowledge(first + number * producers.size()));
        }
        ToIntFunction<Pipeline> next = producer -> firsts.get(producer) + producer.sent() * producers.size();
        Pipeline.drive(
                producers,
                producer -> next.applyAsInt(producer) < micros.length && isDue(next.applyAsInt(producer)),
                producer -> next.applyAsInt(producer) < micros.length,
                TICK_NANOS);
        return figures();
    }

    static Trial java(JavaProduce load, Map<String, String> settings, Peak peak) {
        return length -> {
            double perSecond = peak.of(() -> load.run(length).get(0)) * 1e6 / load.valueBytes() / 2;
            return load.subject().withTopic(load.partitions(), topic -> {
                try (var producer = JavaProduce.connect(load.subject(), topic, settings)) {
                    var value = new byte[load.valueBytes()];
                    for (int partition = 0; partition < load.partitions(); partition++) {
                        Subject.get(producer.send(new ProducerRecord<>(topic.name(), partition, null, value)));
                        topic.acknowledge(partition, 1);
                    }
                    return new Paced(perSecond, length).send(producer, topic, value);
                }
            });
        };
    }

    private List<Double> send(KafkaProducer<byte[], byte[]> producer, Topic topic, byte[] value) {
        var record = new ProducerRecord<byte[], byte[]>(topic.name(), value);
        var failure = new AtomicReference<Exception>();
        for (int next = 0; next < micros.length; next++) {
            int number = next;
            while (!isDue(number)) LockSupport.parkNanos(TICK_NANOS);
            producer.send(record, (metadata, error) -> {
                acknowledge(number);
                if (error == null) {
                    topic.acknowledge(metadata.partition(), 1);
                } else {
                    failure.set(error);
                }
            });
        }
        producer.flush();
        if (failure.get() != null) throw new IllegalStateException(failure.get());
        return figures();
    }

    private boolean isDue(int number) {
        return lateNanos(number) >= 0;
    }

    private void acknowledge(int number) {
        micros[number] = lateNanos(number) / 1e3;
    }

    private double lateNanos(int number) {
        return System.nanoTime() - startNanos - number * nanosEach;
    }

    private List<Double> figures() {
        DoubleUnaryOperator quantile = fraction -> Series.quantile(Arrays.stream(micros), fraction);
        return List.of(
                1e9 / nanosEach,
                quantile.applyAsDouble(0.5),
                quantile.applyAsDouble(0.99),
                quantile.applyAsDouble(0.999));
    }
}
