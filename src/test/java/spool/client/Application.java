package spool.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import spool.protocol.ApiException;
import spool.protocol.TopicPartition;
import spool.runtime.Reactor;
import spool.runtime.World;
import spool.simulator.Machine;
import spool.simulator.Simulation;

/** A process that writes numbers to one partition and reads them back, and remembers what it was told. */
final class Application {
    static final TopicPartition PARTITION = new TopicPartition("numbers", 0);

    /** The offset at which each number was acknowledged. */
    final Map<Integer, Long> acknowledged = new TreeMap<>();

    final List<ApiException> failures = new ArrayList<>();
    final List<Integer> read = new ArrayList<>();
    final Reactor reactor;
    final Machine machine;
    final Admin admin;
    private final Simulation simulation;
    private final KafkaProducer producer;
    private final KafkaConsumer consumer;
    private int sent;

    Application(Simulation simulation, Map<String, String> overrides) {
        var settings =
                new TreeMap<>(Map.of("bootstrap.servers", "broker-1:9092", "batch.size", "150", "linger.ms", "1"));
        settings.putAll(overrides);
        this.simulation = simulation;
        machine = simulation.machine("application");
        World world = machine.boot();
        reactor = world.startReactor("client");
        producer = new KafkaProducer(reactor, world.newRandom(), new ProducerConfig(settings));
        consumer = new KafkaConsumer(reactor, new ConsumerConfig(settings));
        admin = new Admin(reactor, new ClientConfig(settings));
    }

    static List<Integer> numbersBelow(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    static int numberIn(byte[] value) {
        return ByteBuffer.wrap(value).getInt();
    }

    /** Sends the next numbers, as room allows. */
    void send(int count) {
        reactor.execute(() -> sendUntil(sent + count));
    }

    private void sendUntil(int end) {
        while (sent < end && producer.hasRoom()) {
            int number = sent++;
            byte[] value = ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
            producer.send(ProducerRecord.of(PARTITION, null, value), (written, failure) -> {
                if (failure == null) {

                    assertThat(acknowledged.put(number, written.offset())).isNull();
                } else {
                    failures.add(failure);
                }
            });
        }
        if (sent < end) producer.whenRoom(() -> sendUntil(end));
    }

    void awaitOutcomes(int count) {
        simulation.runUntil(count + " sends have an outcome", () -> acknowledged.size() + failures.size() >= count);
    }

    void startReading() {
        reactor.execute(() -> {
            consumer.assign(List.of(PARTITION));
            consumer.seekToBeginning(PARTITION);
            poll();
        });
    }

    private void poll() {
        consumer.poll(1000).whenComplete((records, failure) -> {
            if (failure == null) records.forEach(record -> read.add(numberIn(record.value())));
            else failures.add((ApiException) failure);
            poll();
        });
    }

    void awaitRead(int count) {
        simulation.runUntil(count + " records are read", () -> read.size() >= count);
    }

    <T> T call(Supplier<CompletableFuture<T>> action) {
        var result = CompletableFuture.supplyAsync(action, reactor).thenCompose(Function.identity());
        simulation.runUntil("the call ends", result::isDone);
        return result.join();
    }

    /** Each number once, in order, and at the offset that its acknowledgement gave. */
    void assertExactlyOnce(int count) {
        awaitOutcomes(count);
        assertThat(failures).as("seed " + simulation.seed()).isEmpty();
        awaitRead(count);
        assertThat(read).as("seed " + simulation.seed()).isEqualTo(numbersBelow(count));
        acknowledged.forEach((number, offset) -> assertThat(offset).isEqualTo((long) number));
    }
}
