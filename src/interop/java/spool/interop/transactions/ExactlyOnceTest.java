package spool.interop.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import spool.harness.Await;
import spool.harness.Child;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.harness.Ports;
import spool.interop.Brokers;
import spool.interop.JavaClients;

/** Applications on three nodes. In each test, a broker and the application are both killed on the way. */
@Timeout(240)
class ExactlyOnceTest {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final int WORDS = 7;

    private static final String PYTHON = """
        import signal, sys
        from confluent_kafka import Consumer, Producer, TopicPartition
        servers, life = sys.argv[1:]
        producer = Producer({'bootstrap.servers': servers, 'transactional.id': 'python'})
        producer.init_transactions()
        def write(value):
            producer.begin_transaction()
            for partition in range(3):
                producer.produce('python', value, partition=partition)
            producer.flush()
        write(life + ' committed')
        producer.commit_transaction()
        write(life + ' aborted')
        producer.abort_transaction()
        write(life + ' open')
        if life == 'first':
            print('waiting', flush=True)
            signal.pause()
        consumer = Consumer({'bootstrap.servers': servers, 'group.id': 'python', 'enable.auto.commit': False})
        producer.send_offsets_to_transaction([TopicPartition('python', 0, 7)], consumer.consumer_group_metadata())
        producer.commit_transaction()
        print(consumer.committed([TopicPartition('python', 0)])[0].offset)
        consumer.assign([TopicPartition('python', partition, 0) for partition in range(3)])
        for got in sorted((message.partition(), message.offset(), message.value().decode())
                          for message in consumer.consume(9, 60)):
            print(*got)
        """;

    private static Cluster cluster;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() {
        cluster = Brokers.ofItsOwn()
                .nodes(3)
                .set("group.min.session.timeout.ms", "1000")
                .start();
    }

    @BeforeEach
    void mend() {
        cluster.start();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void streamsCountsEveryWordOnce() throws Exception {
        createTopics("lines", "counts");
        Command application = java(WordCount.class.getName(), cluster.bootstrap(), directory.toString());
        var counts = new TreeMap<String, Long>();
        try (var producer = JavaClients.producer(cluster.broker(), everyBroker());
                var consumer = committedReaderOf("counts")) {
            var lines = new AtomicLong();
            String line = IntStream.range(0, WORDS).mapToObj(word -> "w" + word).collect(Collectors.joining(" "));
            LongSupplier readOn = () -> {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(20))) {
                    assertThat(Long.parseLong(record.value()))
                            .as(record.key())
                            .isEqualTo(counts.merge(record.key(), 1L, Long::sum));
                }
                return counts.values().stream().mapToLong(count -> count).sum();
            };
            // Input keeps coming, so that each kill finds a transaction open.
            Consumer<Child> makeProgress = child -> {
                long goal = (lines.get() + 30) * WORDS;
                child.await("more words are counted", PATIENCE, () -> {
                    producer.send(new ProducerRecord<>("lines", (int) (lines.incrementAndGet() % 3), null, line));
                    return readOn.getAsLong() >= goal;
                });
            };

            try (Child first = application.start()) {
                makeProgress.accept(first);
                cluster.broker(2).kill();
                makeProgress.accept(first);
            }
            try (Child second = application.start()) {
                makeProgress.accept(second);
                producer.flush();
                second.await("every word is counted", PATIENCE, () -> readOn.getAsLong() >= lines.get() * WORDS);
            }
            assertThat(counts)
                    .hasSize(WORDS)
                    .allSatisfy((word, count) -> assertThat(count).isEqualTo(lines.get()));
        }
    }

    @Test
    void connectRunsASourceAndASinkThroughARestart() throws Exception {
        createTopics(NumberSource.TOPIC);
        String api = "http://" + Ports.HOST + ":" + Ports.free();
        Command worker = java(
                "org.apache.kafka.connect.cli.ConnectDistributed",
                workerSettings(api).toString());
        var sunk = new BitSet();
        try (Child first = worker.start()) {
            createConnector(first, api, NumberSource.class, "");
            createConnector(first, api, LineSink.class, ", \"topics\": \"" + NumberSource.TOPIC + "\"");
            awaitMoreNumbers(first, sunk);
            cluster.broker(3).kill();
            awaitMoreNumbers(first, sunk);
            first.kill();
            noteNumbers(first, sunk);
        }
        try (Child second = worker.start()) {
            awaitMoreNumbers(second, sunk);
        }

        var stored = new BitSet();
        try (var consumer = committedReaderOf(NumberSource.TOPIC)) {
            Await.until("all that the sink saw is read again", PATIENCE, () -> {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(20))) {
                    assertThat(stored.get(Integer.parseInt(record.value())))
                            .as("a second " + record.value())
                            .isFalse();
                    stored.set(Integer.parseInt(record.value()));
                }
                return stored.nextClearBit(0) >= sunk.nextClearBit(0);
            });
        }
    }

    /** Until the sink has every number up to well past the highest so far. */
    private static void awaitMoreNumbers(Child worker, BitSet sunk) {
        int goal = sunk.length() + 100;
        worker.await("the sink has every number below " + goal, PATIENCE, () -> {
            noteNumbers(worker, sunk);
            return sunk.nextClearBit(0) >= goal;
        });
    }

    private static void noteNumbers(Child worker, BitSet sunk) {
        Pattern.compile(LineSink.PREFIX + "(\\d+)\n")
                .matcher(worker.stdout())
                .results()
                .forEach(found -> sunk.set(Integer.parseInt(found.group(1))));
    }

    private Path workerSettings(String api) throws IOException {
        return Files.writeString(directory.resolve("worker.properties"), everyBroker() + "\nlisteners=" + api + """

            group.id=connect
            config.storage.topic=connect-configs
            offset.storage.topic=connect-offsets
            status.storage.topic=connect-statuses
            key.converter=org.apache.kafka.connect.storage.StringConverter
            value.converter=org.apache.kafka.connect.storage.StringConverter
            exactly.once.source.support=enabled
            consumer.isolation.level=read_committed
            plugin.discovery=service_load
            offset.flush.interval.ms=200
            # So that neither the worker that was killed nor its open transaction is waited for long.
            scheduled.rebalance.max.delay.ms=0
            session.timeout.ms=3000
            heartbeat.interval.ms=500
            consumer.group.instance.id=only
            producer.transaction.timeout.ms=10000
            """);
    }

    private static void createConnector(Child worker, String api, Class<?> connector, String moreSettings) {
        var request = HttpRequest.newBuilder(URI.create(api + "/connectors/" + connector.getSimpleName() + "/config"))
                .header("Content-Type", "application/json")
                .PUT(HttpRequest.BodyPublishers.ofString(
                        "{\"connector.class\": \"" + connector.getName() + "\"" + moreSettings + "}"))
                .build();
        HttpClient client =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        worker.await(
                "the worker takes " + connector.getSimpleName(),
                PATIENCE,
                () -> client.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                        .thenApply(response -> response.statusCode() < 300)
                        .exceptionally(notListeningYet -> false)
                        .thenApplyAsync(
                                isTaken -> isTaken, CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS))
                        .join());
    }

    @Test
    void librdkafkaCommitsAndAborts() throws Exception {
        createTopics("python");
        try (Child first = Command.of("/usr/bin/python3", "-c", PYTHON, cluster.bootstrap(), "first")
                .start()) {
            first.await("a transaction is open", PATIENCE, () -> first.stdout().contains("waiting"));
        }
        try (Admin admin = JavaClients.admin(cluster.broker())) {
            cluster.broker(admin.describeTransactions(List.of("python"))
                            .description("python")
                            .get()
                            .coordinatorId())
                    .kill();
        }

        List<String> lines = Command.of("/usr/bin/python3", "-c", PYTHON, cluster.bootstrap(), "second")
                .timeout(PATIENCE)
                .run()
                .orThrow()
                .lines();

        var expected = new ArrayList<>(List.of("7"));
        for (int partition = 0; partition < 3; partition++) {
            expected.addAll(List.of(
                    partition + " 0 first committed",
                    partition + " 6 second committed",
                    partition + " 10 second open"));
        }
        assertThat(lines).isEqualTo(expected);
    }

    private static String everyBroker() {
        return "bootstrap.servers=" + cluster.bootstrap();
    }

    private static void createTopics(String... names) throws Exception {
        try (Admin admin = JavaClients.admin(cluster.broker())) {
            admin.createTopics(Stream.of(names)
                            .map(name -> new NewTopic(name, 3, (short) 3))
                            .toList())
                    .all()
                    .get();
        }
    }

    private static KafkaConsumer<String, String> committedReaderOf(String topic) {
        var consumer = JavaClients.consumer(
                cluster.broker(), everyBroker(), "isolation.level=read_committed", "auto.offset.reset=earliest");
        consumer.assign(IntStream.range(0, 3)
                .mapToObj(index -> new TopicPartition(topic, index))
                .toList());
        return consumer;
    }

    private static Command java(String mainClass, String... arguments) {
        return Command.java(
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        mainClass)
                .with(arguments);
    }
}
