package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The raw produce rows. */
record RawProduce(Subject subject, Shape shape, Unit unit) implements Trial {
    /** Who writes what where. Each writer has a connection to every broker that leads one of its partitions. */
    record Shape(int writers, int partitions, IntFunction<IntStream> partitionsOfWriter, Batch batch) {
        /** Each writer keeps to one partition. */
        static Shape spread(int writers, int partitions, Batch batch) {
            return new Shape(writers, partitions, writer -> IntStream.of(writer % partitions), batch);
        }

        /** Each writer writes to every partition. */
        static Shape wide(int writers, int partitions, Batch batch) {
            return new Shape(writers, partitions, writer -> IntStream.range(0, partitions), batch);
        }

        List<Producer> connect(Topic topic) {
            return IntStream.range(0, writers)
                    .mapToObj(writer -> Producer.connect(topic, partitionsOfWriter.apply(writer), batch))
                    .flatMap(List::stream)
                    .toList();
        }

        /** Sends a fixed number of requests on each connection. */
        void fill(Topic topic, int requests) {
            List<Producer> producers = connect(topic);
            Pipeline.drive(producers, producer -> producer.sent() < requests);
            producers.forEach(Pipeline::close);
        }
    }

    @Override
    public List<Double> run(Duration length) {
        return subject.withTopic(shape.partitions(), topic -> {
            List<Producer> producers = shape.connect(topic);
            long bytesEach = Subject.MAX_RUN_BYTES / producers.size();
            var meter = new Meter(subject.cluster());
            Pipeline.drive(producers, producer -> meter.isWithin(length) && producer.sentBytes() < bytesEach);
            Meter.Reading reading = meter.read();
            producers.forEach(Pipeline::close);
            long requests = producers.stream().mapToLong(Pipeline::sent).sum();
            return unit.sample(
                    reading, requests, topic.acknowledged() * shape.batch().valueBytes());
        });
    }
}
