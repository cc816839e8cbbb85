package spool.scenario;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import spool.client.Admin;
import spool.client.ConsumerRecord;
import spool.client.TransactionalProducer;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.replica.ReplicaView;
import spool.simulator.Machine;

/**
 * What the workloads of transactions share: small internal topics, producers of both generations of the protocol,
 * requests that arrive after their retries, and the check that no transaction is left hanging.
 */
abstract class TransactionalWorkload implements Workload {
    static final int RESUME_MS = 60_000;
    private static final int LONGEST_STALL_MS = 9000;

    SimulatedCluster cluster;
    RandomGenerator random;
    boolean isStopping;

    private Faults faults;
    private boolean hasTopics;
    private String brokenPromise;

    /** Each has three partitions. By name, with their settings. */
    abstract Map<String, Map<String, String>> topics();

    /** Runs on the clients' reactor, once the topics exist. */
    abstract void begin();

    abstract void awaitClients();

    /** Runs after the clients have finished, and every node has then lost power. */
    abstract void audit();

    @Override
    public Map<String, String> settings(RandomGenerator seeded) {
        String segmentBytes = seeded.nextBoolean() ? "2000" : "1000000";
        return Map.of(
                "transaction.state.log.num.partitions", "2",
                "transaction.state.log.segment.bytes", segmentBytes,
                "offsets.topic.num.partitions", "2",
                "offsets.topic.segment.bytes", segmentBytes,
                "group.min.session.timeout.ms", "100",
                "group.consumer.min.session.timeout.ms", "100",
                "group.consumer.session.timeout.ms", "2000",
                "group.consumer.min.heartbeat.interval.ms", "100",
                "group.consumer.heartbeat.interval.ms", "200",
                "log.cleaner.backoff.ms", "700");
    }

    @Override
    public final void start(SimulatedCluster started, Faults newFaults) {
        cluster = started;
        faults = newFaults;
        random = cluster.simulation().random();
        faults.add(this::stallConnectionsTo);
        cluster.clientLoop().execute(() -> create(new TreeMap<>(topics())));
    }

    /** The senders give up and ask again on new connections, and what they first sent arrives long after. */
    private void stallConnectionsTo(SimulatedNode node) {
        Machine from = random.nextInt(3) > 0
                ? cluster.clientMachine()
                : faults.anyNode().machine();
        cluster.simulation().network().stallSome(from, node.machine(), random.nextInt(LONGEST_STALL_MS));
    }

    private void create(NavigableMap<String, Map<String, String>> missing) {
        if (missing.isEmpty()) {
            hasTopics = true;
            begin();
            return;
        }
        String name = missing.firstKey();
        then(cluster.admin().createTopic(name, 3, Admin.BROKER_DEFAULT, missing.get(name)), error -> {
            if (error == ErrorCode.NONE || error == ErrorCode.TOPIC_ALREADY_EXISTS) missing.remove(name);
            cluster.clientLoop().schedule(error == ErrorCode.NONE ? 0 : 200, () -> create(missing));
        });
    }

    final TransactionalProducer newProducer(String transactionalId) {
        return cluster.newTransactionalProducer(Map.of(
                "transactional.id",
                transactionalId,
                "transaction.version",
                random.nextBoolean() ? "1" : "2",
                "transaction.timeout.ms",
                random.nextInt(4) == 0 ? "600" : "8000",
                "request.timeout.ms",
                random.nextBoolean() ? "150" : "1500",
                "delivery.timeout.ms",
                random.nextInt(4) == 0 ? "500" : "20000",
                "default.api.timeout.ms",
                random.nextInt(4) == 0 ? "1000" : "20000",
                "retry.backoff.ms",
                "20",
                "retry.backoff.max.ms",
                "300",
                "linger.ms",
                "0",
                "batch.size",
                "150"));
    }

    /** Goes on in a task of its own, since a future would swallow what the next step throws. */
    final void then(CompletableFuture<?> step, Consumer<ErrorCode> next) {
        step.whenComplete((result, thrown) -> cluster.clientLoop().execute(() -> {
            Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
            if (cause != null && !(cause instanceof ApiException)) throw new AssertionError(cause);
            next.accept(
                    cause == null
                            ? ErrorCode.NONE
                            : ((ApiException) cause).error().code());
        }));
    }

    /** Usually at once, and sometimes for long enough that sessions and transactions time out. */
    final void afterAWhile(Runnable next) {
        int longestMs = isStopping || random.nextBoolean() ? 2 : random.nextInt(20) == 0 ? 2500 : 200;
        cluster.clientLoop().schedule(random.nextInt(longestMs), next);
    }

    /** Now and then, holds up the request that is about to be sent until its retry has passed. */
    final void perhapsDelayNextRequest() {
        if (isStopping || random.nextInt(5) > 0) return;
        int delayMs = random.nextInt(200, 800);
        for (SimulatedNode node : cluster.brokers()) {
            cluster.simulation().network().stallSome(cluster.clientMachine(), node.machine(), delayMs);
        }
    }

    /** Something is about to be decided, or has just been. */
    final void tempt() {
        if (random.nextInt(4) == 0) faults.ambush(faults.anyNode());
    }

    final void require(boolean holds, Supplier<String> otherwise) {
        if (!holds && brokenPromise == null) brokenPromise = otherwise.get();
    }

    @Override
    public final Map<String, BooleanSupplier> invariants() {
        return Map.of("clients are told the truth", () -> {
            if (brokenPromise != null) throw new AssertionError(brokenPromise);
            return true;
        });
    }

    @Override
    public final void stop() {
        isStopping = true;
    }

    @Override
    public final void verify() {
        cluster.simulation().runUntil("the topics exist", RESUME_MS, () -> hasTopics);
        awaitClients();
        cluster.simulation().runFor(LONGEST_STALL_MS);
        awaitStability();
        cluster.nodes().forEach(node -> node.machine().powerCut());
        cluster.awaitWhole(RESUME_MS);
        awaitStability();
        audit();
        cluster.simulation().runFor(1);
        if (brokenPromise != null) throw cluster.simulation().failure(brokenPromise, null);
    }

    /** On every replica, the last stable offset reaches the end of the log. */
    private void awaitStability() {
        for (int waitedMs = 0; whatIsUnstable() != null; waitedMs += 100) {
            if (waitedMs > RESUME_MS) throw cluster.simulation().failure(whatIsUnstable(), null);
            cluster.simulation().runFor(100);
        }
    }

    private String whatIsUnstable() {
        for (SimulatedNode node : cluster.brokers()) {
            for (TopicPartition partition : partitionsOf(new TreeSet<>(topics().keySet()))) {
                ReplicaView view = node.replica(partition) == null
                        ? null
                        : node.replica(partition).view();
                if (view != null && view.lastStableOffset() < view.log().endOffset()) {
                    return partition + " on " + node + " is stable only to " + view.lastStableOffset() + " of "
                            + view.log().endOffset();
                }
            }
        }
        return null;
    }

    static List<TopicPartition> partitionsOf(Collection<String> topics) {
        return topics.stream()
                .flatMap(topic -> IntStream.range(0, 3).mapToObj(index -> new TopicPartition(topic, index)))
                .toList();
    }

    final List<ConsumerRecord> readCommitted(String topic) {
        var records = new ArrayList<ConsumerRecord>();
        for (TopicPartition partition : partitionsOf(List.of(topic))) {
            records.addAll(cluster.readAll(partition, Map.of("isolation.level", "read_committed")));
        }
        return records;
    }

    static byte[] bytesOf(int... numbers) {
        var bytes = ByteBuffer.allocate(numbers.length * Integer.BYTES);
        bytes.asIntBuffer().put(numbers);
        return bytes.array();
    }

    static int numberIn(ConsumerRecord record, int index) {
        return ByteBuffer.wrap(record.value()).getInt(index * Integer.BYTES);
    }
}
