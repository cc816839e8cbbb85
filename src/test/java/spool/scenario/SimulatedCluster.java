package spool.scenario;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import spool.client.Admin;
import spool.client.ClientConfig;
import spool.client.ConsumerConfig;
import spool.client.ConsumerRecord;
import spool.client.KafkaConsumer;
import spool.client.KafkaProducer;
import spool.client.OffsetReset;
import spool.client.ProducerConfig;
import spool.protocol.TopicPartition;
import spool.runtime.Reactor;
import spool.simulator.SimulatedWorld;
import spool.simulator.Simulation;

/**
 * Nodes, and a machine for their clients, in one simulation. Methods that return a result run it until they have one.
 */
public final class SimulatedCluster {
    private final Simulation simulation;
    private final List<SimulatedNode> nodes = new ArrayList<>();
    private final SimulatedWorld clientWorld;
    private final Reactor clientLoop;
    private Admin admin;

    /** A lone node, not yet started. */
    public SimulatedCluster(long seed, Map<String, String> settings) {
        simulation = Simulation.withSeed(seed);
        var own = new TreeMap<>(settings);
        own.putIfAbsent("log.dirs", "/data");
        own.put("listeners", "PLAINTEXT://node-1:" + SimulatedNode.CLIENT_PORT);
        nodes.add(new SimulatedNode(simulation, 1, own));
        clientWorld = simulation.machine("clients").boot();
        clientLoop = clientWorld.startReactor("clients");
    }

    public SimulatedCluster start() {
        nodes.forEach(SimulatedNode::start);
        runUntil("every node is ready", () -> nodes.stream().allMatch(SimulatedNode::isReady));
        return this;
    }

    public Simulation simulation() {
        return simulation;
    }

    public SimulatedNode node(int id) {
        return nodes.get(id - 1);
    }

    public void runUntil(String what, BooleanSupplier condition) {
        simulation.runUntil(what, condition);
    }

    /** Runs something on the clients' reactor, which is the only place where a client may be used. */
    public <T> CompletableFuture<T> begin(Supplier<CompletableFuture<T>> action) {
        return CompletableFuture.supplyAsync(action, clientLoop).thenCompose(result -> result);
    }

    public <T> T await(String what, Supplier<CompletableFuture<T>> action) {
        CompletableFuture<T> result = begin(action);
        runUntil(what, result::isDone);
        return result.join();
    }

    public Reactor clientLoop() {
        return clientLoop;
    }

    /** For use on the clients' reactor, like the two that follow. */
    public Admin admin() {
        if (admin == null) admin = new Admin(clientLoop, new ClientConfig(clientSettings(Map.of())));
        return admin;
    }

    public KafkaProducer newProducer(Map<String, String> settings) {
        return new KafkaProducer(clientLoop, clientWorld.newRandom(), new ProducerConfig(clientSettings(settings)));
    }

    public KafkaConsumer newConsumer(Map<String, String> settings) {
        return new KafkaConsumer(clientLoop, new ConsumerConfig(clientSettings(settings)));
    }

    private Map<String, String> clientSettings(Map<String, String> settings) {
        var all = new TreeMap<>(settings);
        all.put(
                "bootstrap.servers",
                nodes.stream()
                        .map(node -> node + ":" + SimulatedNode.CLIENT_PORT)
                        .collect(Collectors.joining(",")));
        all.putIfAbsent("request.timeout.ms", "5000");
        return all;
    }

    public void createTopic(String name, int partitions, Map<String, String> settings) {
        await(
                "the topic " + name + " is created",
                () -> admin().createTopic(name, partitions, Admin.BROKER_DEFAULT, settings));
    }

    /** Everything that a consumer can read in a partition now. */
    public List<ConsumerRecord> readAll(TopicPartition partition) {
        long end = await(
                        "the end of " + partition + " is known",
                        () -> admin().listOffset(partition, OffsetReset.LATEST.timestamp()))
                .offset();
        KafkaConsumer consumer = await("a consumer is made", () -> {
            KafkaConsumer made = newConsumer(Map.of());
            made.assign(List.of(partition));
            made.seekToBeginning(partition);
            return CompletableFuture.completedFuture(made);
        });
        var records = new ArrayList<ConsumerRecord>();
        while (await("the consumer has a position", () -> consumer.position(partition)) < end) {
            List<ConsumerRecord> polled = await("records arrive", () -> consumer.poll(30_000));
            if (polled.isEmpty()) {

                throw simulation.failure(partition + " ends at " + end + ", but gave only " + records.size(), null);
            }
            records.addAll(polled);
        }
        clientLoop.execute(consumer::close);
        return records;
    }
}
