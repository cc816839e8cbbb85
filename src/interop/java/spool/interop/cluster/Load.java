package spool.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.harness.Io;
import spool.interop.JavaClients;
import spool.interop.Topic;
import spool.protocol.CreateTopics;
import spool.protocol.ErrorCode;
import spool.protocol.Uuids;

/**
 * Kafka's Java producer and consumer, at work on a topic of their own while a test does harm. A partition's n-th record
 * says n, so a record that is lost, repeated or reordered shows as one whose offset differs from what it says.
 */
final class Load implements AutoCloseable {
    private static final int PARTITIONS = 6;
    private static final int MAX_UNACKNOWLEDGED = 600;
    private static final long MAX_RECORDS = 10_000_000;
    private static final String PADDING = " " + "x".repeat(90);

    private final Cluster cluster;
    private final String topic = Topic.newName();
    private final KafkaProducer<String, String> producer;
    private final Semaphore window = new Semaphore(MAX_UNACKNOWLEDGED);
    private final AtomicLongArray sent = new AtomicLongArray(PARTITIONS);
    private final AtomicLongArray consumed = new AtomicLongArray(PARTITIONS);
    private final AtomicReference<Throwable> firstFault = new AtomicReference<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(2);
    private final Future<?> producing;
    private volatile boolean isProducing = true;
    private volatile boolean isConsuming = true;

    /** @param settings for both clients, which are otherwise at their defaults */
    Load(Cluster cluster, String... settings) {
        this.cluster = cluster;
        var wanted = CreateTopics.NewTopic.DEFAULT
                .withName(topic)
                .withNumPartitions(PARTITIONS)
                .withReplicationFactor(3);
        var created = Topic.call(
                cluster.broker(), CreateTopics.API, new CreateTopics.Request(List.of(wanted), 30_000, false));
        assertThat(Topic.only(created.topics()).errorCode()).isEqualTo(ErrorCode.NONE);

        String[] all = Stream.concat(
                        Stream.of(settings),
                        Stream.of("bootstrap.servers=" + cluster.bootstrap(), "auto.offset.reset=none"))
                .toArray(String[]::new);
        producer = JavaClients.producer(cluster.broker(), all);
        producing = threads.submit(() -> noteFault(this::produce));
        threads.execute(() -> noteFault(() -> consume(all, consumed, () -> isConsuming)));
        awaitProgress();
    }

    private void noteFault(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException | AssertionError fault) {
            firstFault.compareAndSet(null, fault);
        }
    }

    private void produce() {
        for (long count = 0; isProducing && count < MAX_RECORDS; count++) {
            window.acquireUninterruptibly();
            int partition = (int) (count % PARTITIONS);
            long number = sent.getAndIncrement(partition);
            producer.send(new ProducerRecord<>(topic, partition, null, number + PADDING), (place, error) -> {
                window.release();
                if (error != null) {
                    firstFault.compareAndSet(null, error);
                } else if (place.offset() != number) {
                    firstFault.compareAndSet(null, new AssertionError(number + " went to " + place));
                }
            });
        }
    }

    private void consume(String[] settings, AtomicLongArray counts, BooleanSupplier goesOn) {
        try (KafkaConsumer<String, String> consumer = JavaClients.consumer(cluster.broker(), settings)) {
            var partitions = IntStream.range(0, PARTITIONS)
                    .mapToObj(each -> new TopicPartition(topic, each))
                    .toList();
            consumer.assign(partitions);
            partitions.forEach(partition -> consumer.seek(partition, 0));
            while (goesOn.getAsBoolean()) {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(50))) {
                    long expected = counts.get(record.partition());
                    if (record.offset() != expected || !record.value().equals(expected + PADDING)) {
                        throw new AssertionError("Expected record " + expected + ", but read " + record);
                    }
                    counts.incrementAndGet(record.partition());
                }
            }
        }
    }

    /** Waits until every partition has carried a record that is sent from now on, all the way to the consumer. */
    void awaitProgress() {
        long[] before = IntStream.range(0, PARTITIONS).mapToLong(sent::get).toArray();
        await(
                "records flow through every partition",
                () -> IntStream.range(0, PARTITIONS).allMatch(each -> consumed.get(each) > before[each]));
    }

    /** Ask a broker that knows of the fault, or its answer may be from before it. */
    void awaitFullIsrs(Broker asked) {
        await(
                "every ISR is full",
                () -> new Topic(asked, topic, Uuids.ZERO)
                                .metadata().partitions().stream()
                                        .filter(partition ->
                                                partition.isrNodes().size() == 3)
                                        .count()
                        == PARTITIONS);
    }

    /**
     * Stops, and checks that all that was sent was acknowledged, was consumed, is still there, and is on every broker.
     */
    void finish() throws Exception {
        awaitProgress();
        isProducing = false;
        producing.get();
        producer.flush();
        await("the consumer has every record", () -> hasAll(consumed));
        isConsuming = false;

        var reread = new AtomicLongArray(PARTITIONS);
        consume(
                new String[0],
                reread,
                () -> !hasAll(reread) && !Thread.currentThread().isInterrupted());
        assertThat(hasAll(reread)).isTrue();
        for (int partition = 0; partition < PARTITIONS; partition++) {
            Path segment = Path.of(topic + "-" + partition, "00000000000000000000.log");
            for (Broker broker : cluster.brokers()) {
                await(
                        "broker " + broker.id() + " has the same " + segment,
                        () -> Io.unchecked(() -> Files.mismatch(
                                        broker.dataDirectory().resolve(segment),
                                        cluster.broker().dataDirectory().resolve(segment)))
                                < 0);
            }
        }
    }

    private boolean hasAll(AtomicLongArray counts) {
        return IntStream.range(0, PARTITIONS).allMatch(each -> counts.get(each) == sent.get(each));
    }

    private void await(String what, BooleanSupplier condition) {
        Await.until(what, Quorums.PATIENCE, () -> firstFault.get() != null || condition.getAsBoolean());
        if (firstFault.get() != null) throw new AssertionError("A client failed before " + what, firstFault.get());
    }

    @Override
    public void close() {
        isProducing = false;
        isConsuming = false;
        producer.close(Duration.ZERO);
        threads.shutdown();
    }
}
