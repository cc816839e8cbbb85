package spool.scenario;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import spool.client.ConsumerRecord;
import spool.client.KafkaConsumer;
import spool.client.KafkaProducer;
import spool.client.OffsetReset;
import spool.client.ProducerRecord;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.simulator.Simulation;

/**
 * Producers, a consumer and a watcher of end offsets, on three topics: one with the defaults, one that caches its
 * writes, and one that is deleted and made again. All that they are told is checked against the {@link CommitLedger}.
 */
final class RecordsWorkload implements Workload {
    private static final String PLAIN = "plain";
    private static final String CACHED = "cached";
    private static final String REMADE = "remade";
    private static final List<TopicPartition> LASTING =
            List.of(new TopicPartition(PLAIN, 0), new TopicPartition(PLAIN, 1), new TopicPartition(CACHED, 0));
    private static final TopicPartition FLEETING = new TopicPartition(REMADE, 0);
    private static final int RESUME_MS = 30_000;

    /** Each value starts with its writer's index and its number. */
    private record Stamp(TopicPartition partition, int writer) {}

    private final List<KafkaProducer> writers = new ArrayList<>();
    private final Map<Stamp, Integer> lastNumbersRead = new HashMap<>();
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private final Map<TopicPartition, Long> acknowledgedEnds = new HashMap<>();
    private final Map<TopicPartition, Long> listedEnds = new HashMap<>();
    private SimulatedCluster cluster;
    private Faults faults;
    private RandomGenerator random;
    private CommitLedger ledger;
    private int cachedMinInsync;
    private int written;
    private int unanswered;
    private boolean isRemaking = true;
    private boolean isStopping;
    private String brokenPromise;

    @Override
    public void start(SimulatedCluster started, Faults newFaults) {
        cluster = started;
        faults = newFaults;
        random = cluster.simulation().random();
        int replicas = Integer.parseInt(cluster.node(1).settings().get("default.replication.factor"));
        cachedMinInsync = (replicas + 1) / 2;
        ledger = new CommitLedger(cluster, topic -> isExcused(topic.name()));
        cluster.clientLoop()
                .execute(() -> cluster.insistOnTopic(
                        PLAIN,
                        2,
                        Map.of(),
                        () -> cluster.insistOnTopic(CACHED, 1, Map.of("write.caching", "true"), this::begin)));
    }

    /** A topic that caches its writes keeps them unless as many brokers lose power as had to have each record. */
    private boolean isExcused(String topic) {
        return topic.equals(CACHED) && faults.mayHaveLostCachedWrites(cachedMinInsync);
    }

    @Override
    public Map<String, BooleanSupplier> invariants() {
        // A callback can't throw, since its future would swallow it.
        return Map.of("clients are told the truth", () -> {
            if (brokenPromise != null) throw new AssertionError(brokenPromise);
            return true;
        });
    }

    private void require(boolean holds, TopicPartition partition, Supplier<String> otherwise) {
        if (!holds && !isExcused(partition.topic()) && brokenPromise == null) {
            brokenPromise = partition + ": " + otherwise.get();
        }
    }

    private void begin() {
        String timeoutMs = random.nextBoolean() ? "700" : "5000";
        for (int i = 0; i < 2; i++) {
            writers.add(cluster.newProducer(
                    Map.of("linger.ms", "0", "batch.size", "600", "request.timeout.ms", timeoutMs)));
        }
        // It is promised nothing. It is here to leave records that must be truncated.
        writers.add(cluster.newProducer(Map.of("linger.ms", "0", "acks", "1", "enable.idempotence", "false")));
        KafkaConsumer consumer =
                cluster.newConsumer(Map.of("auto.offset.reset", "earliest", "request.timeout.ms", timeoutMs));
        consumer.assign(LASTING);
        read(consumer);
        writeBursts(random.nextBoolean() ? 150 : 600);
        listEnds();
        cluster.insistOnTopic(REMADE, 1, Map.of(), this::remakeLater);
    }

    private void remakeLater() {
        isRemaking = false;
        cluster.clientLoop().schedule(random.nextInt(8000), () -> {
            if (isStopping) return;
            isRemaking = true;
            cluster.insist(
                    () -> cluster.admin().deleteTopic(REMADE),
                    ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
                    () -> cluster.insistOnTopic(REMADE, 1, Map.of(), this::remakeLater));
        });
    }

    private void writeBursts(int maxGapMs) {
        if (isStopping) return;
        for (int left = random.nextInt(1, 5); left > 0; left--) {
            write(
                    random.nextInt(writers.size()),
                    random.nextInt(6) == 0 ? FLEETING : LASTING.get(random.nextInt(LASTING.size())));
        }
        cluster.clientLoop()
                .schedule(random.nextInt(random.nextInt(3) == 0 ? 3 : maxGapMs), () -> writeBursts(maxGapMs));
    }

    private void write(int writer, TopicPartition partition) {
        var value = new byte[2 * Integer.BYTES + random.nextInt(300)];
        Arrays.fill(value, (byte) 1); // Never zero, which is what a lost sector reads as.
        int number = written++;
        ByteBuffer.wrap(value).putInt(writer).putInt(number);
        boolean mustArrive = isIdempotent(writer) && partition != FLEETING;
        if (mustArrive) unanswered++;
        writers.get(writer).send(ProducerRecord.of(partition, null, value), (stored, failure) -> {
            if (mustArrive) unanswered--;
            require(failure == null || !mustArrive, partition, () -> "a write failed: " + failure);
            if (failure != null || !isIdempotent(writer)) return;
            require(
                    ledger.holds(partition, stored.offset(), value),
                    partition,
                    () -> "record " + number + " was acknowledged at offset " + stored.offset()
                            + ", but is not committed there");
            acknowledgedEnds.merge(partition, stored.offset() + 1, Math::max);
            if (random.nextInt(16) == 0) faults.ambush(faults.anyNode());
        });
    }

    private boolean isIdempotent(int writer) {
        return writer < writers.size() - 1;
    }

    private void read(KafkaConsumer consumer) {
        consumer.poll(60_000)
                .whenComplete((records, failure) -> cluster.clientLoop().execute(() -> {
                    if (failure == null) {
                        records.forEach(this::onRead);
                    } else if (brokenPromise == null
                            && !(isExcused(CACHED) && failure.getMessage().contains(CACHED))) {
                        brokenPromise = "the consumer failed: " + failure;
                    }
                    read(consumer);
                }));
    }

    private void onRead(ConsumerRecord record) {
        TopicPartition partition = record.partition();
        long position = positions.getOrDefault(partition, 0L);
        positions.put(partition, record.offset() + 1);
        require(
                record.offset() == position,
                partition,
                () -> "the consumer went from offset " + position + " to " + record.offset());
        require(
                ledger.holds(partition, record.offset(), record.value()),
                partition,
                () -> "the consumer saw a record at offset " + record.offset() + " that is not committed");
        ByteBuffer value = ByteBuffer.wrap(record.value());
        int writer = value.getInt();
        int number = value.getInt();
        Integer before = lastNumbersRead.put(new Stamp(partition, writer), number);
        require(
                before == null || before < number || !isIdempotent(writer),
                partition,
                () -> "record " + number + " follows record " + before + ", at offset " + record.offset());
    }

    private void listEnds() {
        if (isStopping) return;
        TopicPartition partition = LASTING.get(random.nextInt(LASTING.size()));
        cluster.admin().listOffset(partition, OffsetReset.LATEST.timestamp()).whenComplete((end, failure) -> {
            Long before = failure == null ? listedEnds.put(partition, end.offset()) : null;
            require(
                    before == null || before <= end.offset(),
                    partition,
                    () -> "the end fell from " + before + " to " + end.offset());
            cluster.clientLoop().schedule(random.nextInt(300), this::listEnds);
        });
    }

    @Override
    public void stop() {
        isStopping = true;
    }

    @Override
    public void verify() {
        Simulation simulation = cluster.simulation();
        simulation.runUntil("the topics exist", RESUME_MS, () -> !isRemaking);
        cluster.clientLoop().execute(() -> LASTING.forEach(partition -> write(0, partition)));
        simulation.runFor(1);
        simulation.runUntil("every write is acknowledged", RESUME_MS, () -> unanswered == 0);
        for (TopicPartition partition : LASTING) {
            if (isExcused(partition.topic())) continue;
            simulation.runUntil(
                    "the consumer has read all of " + partition,
                    RESUME_MS,
                    () -> positions.getOrDefault(partition, 0L) >= acknowledgedEnds.get(partition));
        }
        for (int waitedMs = 0; !ledger.haveReplicasConverged(); waitedMs += 500) {
            if (waitedMs > RESUME_MS) throw simulation.failure("replicas still differ", null);
            simulation.runFor(500);
        }
        // The ledger reads every replica anew, so what only memory held would now be missed.
        cluster.nodes().forEach(node -> node.machine().powerCut());
        cluster.awaitWhole(RESUME_MS);
    }
}
