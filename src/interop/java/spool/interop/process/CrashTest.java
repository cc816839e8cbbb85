package spool.interop.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;

class CrashTest {
    private static final String TOPIC = "ledger";
    private static final int PARTITIONS = 3;
    private static final int KILLS = 4;
    private static final int ACKS_BETWEEN_KILLS = 10_000;
    private static final int MAX_UNACKNOWLEDGED = 2000;
    private static final int MAX_RECORDS_EACH = 1_000_000;

    private final AtomicInteger acknowledged = new AtomicInteger();
    private volatile boolean isOver;

    private record Sent(String value, Future<RecordMetadata> place) {}

    @Test
    void killUnderLoadLosesRepeatsAndReordersNothing() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Cluster cluster = Brokers.ofItsOwn().start()) {
            Broker broker = cluster.broker();
            Topic topic = Topic.create(broker, TOPIC, PARTITIONS, "segment.bytes=1048576");
            List<Future<List<Sent>>> producers = Stream.of(
                            "batch.size=16384", "batch.size=1000", "compression.type=gzip")
                    .map(setting -> threads.submit(() -> produce(broker, setting)))
                    .toList();

            for (int kill = 0; kill < KILLS; kill++) {
                awaitLoad(broker);
                broker.kill();
                broker.start();
            }
            awaitLoad(broker);
            isOver = true;

            var histories = new ArrayList<List<Sent>>();
            for (Future<List<Sent>> producer : producers) histories.add(producer.get());
            assertLogHoldsExactly(topic, histories);
        } finally {
            threads.shutdownNow();
        }
    }

    private void awaitLoad(Broker broker) {
        int goal = acknowledged.get() + ACKS_BETWEEN_KILLS;
        broker.process().await(goal + " records are acknowledged", Brokers.PATIENCE, () -> acknowledged.get() >= goal);
    }

    private List<Sent> produce(Broker broker, String setting) throws InterruptedException {
        var history = new ArrayList<Sent>();
        var window = new Semaphore(MAX_UNACKNOWLEDGED);
        try (var producer =
                JavaClients.producer(broker, setting, "reconnect.backoff.max.ms=50", "retry.backoff.max.ms=100")) {
            for (int i = 0; i < MAX_RECORDS_EACH && !isOver; i++) {
                window.acquire();
                String value = setting + " #" + i + " ".repeat(i % 200);
                history.add(new Sent(
                        value,
                        producer.send(new ProducerRecord<>(TOPIC, i % PARTITIONS, null, value), (place, failure) -> {
                            if (failure == null) acknowledged.incrementAndGet();
                            window.release();
                        })));
            }
        }
        return history;
    }

    /** Each record is where its producer was told, after that producer's earlier ones, and there are no others. */
    private static void assertLogHoldsExactly(Topic topic, List<List<Sent>> histories) throws Exception {
        List<List<ConsumerRecord<String, String>>> logs = IntStream.range(0, PARTITIONS)
                .mapToObj(partition -> JavaClients.readAll(topic, partition))
                .toList();
        assertThat(logs.stream().mapToInt(List::size).sum())
                .isEqualTo(histories.stream().mapToInt(List::size).sum());
        for (List<Sent> history : histories) {
            var nextOffsets = new long[PARTITIONS];
            for (Sent sent : history) {
                RecordMetadata place = sent.place().get();
                assertThat(place.offset()).isGreaterThanOrEqualTo(nextOffsets[place.partition()]);
                assertThat(logs.get(place.partition()).get((int) place.offset()).value())
                        .isEqualTo(sent.value());
                nextOffsets[place.partition()] = place.offset() + 1;
            }
        }
    }
}
