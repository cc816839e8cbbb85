package spool.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import spool.client.KafkaProducer;
import spool.client.ProducerRecord;
import spool.compress.Codec;
import spool.log.LogReader;
import spool.protocol.TopicPartition;
import spool.record.RecordBatch;
import spool.record.RecordCursor;
import spool.replica.Deletion;
import spool.replica.Replica;
import spool.replica.ReplicaView;

/**
 * Sets and deletes a few keys in a compacted topic, and in one that also has retention and DeleteRecords. One
 * idempotent producer writes everything, so a record's offset is known as soon as it is sent.
 */
final class CleanupWorkload implements Workload {
    private static final TopicPartition TABLE = new TopicPartition("table", 0);
    private static final TopicPartition WINDOW = new TopicPartition("window", 0);
    /** A log whose pass met a full disk rests for a minute, and then needs a few more passes. */
    private static final int SETTLE_MS = 90_000;

    /** @param value null in a tombstone */
    private record Write(String key, String value) {}

    private final Map<TopicPartition, List<Write>> histories =
            new TreeMap<>(Map.of(TABLE, new ArrayList<>(), WINDOW, new ArrayList<>()));
    private final LogReader reader = new LogReader();
    private SimulatedCluster cluster;
    private RandomGenerator random;
    private KafkaProducer producer;
    private boolean mayJumpClocks;
    private long promisedStart;
    private int unanswered;
    private boolean isStopping;

    @Override
    public Map<String, String> settings(RandomGenerator drawn) {
        mayJumpClocks = drawn.nextInt(4) == 0;
        return Map.of(
                "log.segment.bytes", drawn.nextBoolean() ? "1024" : "4000",
                "log.cleaner.backoff.ms", drawn.nextBoolean() ? "100" : "700",
                "log.cleaner.dedupe.buffer.size", drawn.nextBoolean() ? "1024" : "100000",
                "log.cleaner.io.buffer.size", "0",
                "log.cleaner.min.cleanable.ratio", drawn.nextBoolean() ? "0.1" : "0.5",
                "log.cleaner.delete.retention.ms", drawn.nextBoolean() ? "0" : "500",
                "log.cleaner.max.compaction.lag.ms", "2000",
                "log.segment.delete.delay.ms", drawn.nextBoolean() ? "0" : "1000",
                "log.retention.check.interval.ms", "600",
                "log.message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE));
    }

    /** A jump can put a tombstone's expiry minutes away, so only runs without any can wait to see it go. */
    @Override
    public boolean tolerates(Fault fault) {
        return mayJumpClocks || fault != Fault.CLOCK_JUMP;
    }

    @Override
    public void start(SimulatedCluster started, Faults faults) {
        cluster = started;
        random = cluster.simulation().random();
        var window = Map.of("cleanup.policy", "compact,delete", "retention.bytes", "2500", "retention.ms", "6000");
        cluster.clientLoop()
                .execute(() -> cluster.insistOnTopic(
                        TABLE.topic(),
                        1,
                        Map.of("cleanup.policy", "compact"),
                        () -> cluster.insistOnTopic(WINDOW.topic(), 1, window, this::begin)));
        inspectLeaders();
    }

    private void begin() {
        String codec = Codec.values()[random.nextInt(Codec.values().length)].toString();
        producer = cluster.newProducer(Map.of("linger.ms", "1", "batch.size", "500", "compression.type", codec));
        writeBursts();
        deleteRecordsLater();
    }

    private void writeBursts() {
        if (isStopping) return;
        TopicPartition partition = random.nextBoolean() ? TABLE : WINDOW;
        for (int left = random.nextInt(1, 10); left > 0; left--) write(partition);
        cluster.clientLoop().schedule(random.nextInt(250), this::writeBursts);
    }

    /** Some keys are hot. Others are so seldom written that a deletion of theirs stays the last word. */
    private void write(TopicPartition partition) {
        List<Write> history = histories.get(partition);
        int offset = history.size();
        String key = "k" + random.nextInt(1 << random.nextInt(8));
        String value = random.nextInt(3) == 0 ? null : offset + ".".repeat(random.nextInt(80));
        history.add(new Write(key, value));
        unanswered++;
        var record = ProducerRecord.of(partition, key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
        producer.send(record, (written, failure) -> {
            unanswered--;
            // A callback can't throw, since its future would swallow it.
            if (failure == null && written.offset() == offset) return;
            cluster.simulation().after(0, () -> {
                throw new AssertionError(partition + " answered write " + offset + " with " + written + ", " + failure);
            });
        });
    }

    private void deleteRecordsLater() {
        cluster.clientLoop().schedule(random.nextInt(4000), () -> {
            if (isStopping) return;
            long offset =
                    Math.max(Deletion.HIGH_WATERMARK, histories.get(WINDOW).size() - random.nextInt(60));
            cluster.admin().deleteRecords(WINDOW, offset).whenComplete((lowWatermark, failure) -> {
                if (failure == null) promisedStart = Math.max(promisedStart, Math.max(offset, lowWatermark));
                deleteRecordsLater();
            });
        });
    }

    /**
     * A follower that is catching up may lack a value, for now, because it has yet to fetch the one that replaced it.
     */
    private void inspectLeaders() {
        for (SimulatedNode node : cluster.brokers()) {
            for (TopicPartition partition : histories.keySet()) {
                ReplicaView view = viewOn(node, partition);
                if (view == null || view.role() != ReplicaView.Role.LEADER || !view.knowsEndOffset()) continue;
                if (view.leaderEpoch() == cluster.stateOf(partition).leaderEpoch()) inspect(node, partition, view);
            }
        }
        if (!isStopping) cluster.simulation().after(300, this::inspectLeaders);
    }

    private static ReplicaView viewOn(SimulatedNode node, TopicPartition partition) {
        Replica replica = node.replica(partition);
        return replica == null || node.hasHadRotIn(partition.toString()) ? null : replica.view();
    }

    private void inspect(SimulatedNode node, TopicPartition partition, ReplicaView view) {
        String where = partition + " on " + node;
        long start = view.log().startOffset();
        assertThat(start)
                .as("the start of " + where)
                .isBetween(partition == WINDOW ? promisedStart : 0, partition == WINDOW ? view.highWatermark() : 0);
        List<Write> history = histories.get(partition);
        SortedMap<Long, Write> found = read(view);
        found.forEach((offset, write) ->
                assertThat(write).as("%s at %d", where, offset).isEqualTo(history.get(offset.intValue())));
        assertThat(lastValues(found.values()))
                .as("the last values in " + where)
                .isEqualTo(lastValues(history.subList((int) start, (int) view.highWatermark())));
    }

    private SortedMap<Long, Write> read(ReplicaView view) {
        var found = new TreeMap<Long, Write>();
        for (long offset = view.log().startOffset(); offset < view.highWatermark(); ) {
            List<RecordBatch> batches = reader.readBatches(view.log(), offset, view.highWatermark());
            assertThat(batches).as("what a read from %d gives", offset).isNotEmpty();
            for (RecordBatch batch : batches) {
                for (RecordCursor record = batch.records(reader.compression()); record.next(); ) {
                    found.put(
                            record.offset(),
                            new Write(text(record.key()), record.hasValue() ? text(record.value()) : null));
                }
                offset = batch.nextOffset();
            }
        }
        return found.tailMap(view.log().startOffset());
    }

    private static String text(ByteBuffer bytes) {
        return UTF_8.decode(bytes).toString();
    }

    private static Map<String, String> lastValues(Collection<Write> writes) {
        var values = new TreeMap<String, String>();
        for (Write write : writes) values.compute(write.key(), (key, old) -> write.value());
        return values;
    }

    @Override
    public void stop() {
        isStopping = true;
    }

    @Override
    public void verify() {
        cluster.runUntil("every write is answered", () -> producer != null && unanswered == 0);
        histories.forEach((partition, history) -> {
            for (int id : cluster.stateOf(partition).replicas()) {
                SimulatedNode node = cluster.node(id);
                if (node.hasHadRotIn(partition.toString())) continue;
                await(node, partition, "has every record", view -> view.highWatermark() == history.size());
                inspect(node, partition, viewOn(node, partition));
                if (mayJumpClocks) continue;
                await(node, partition, "has one record for each key that is set, and no other", view -> {
                    Collection<Write> writes = read(view).values();
                    return partition == WINDOW
                            ? writes.isEmpty()
                            : writes.size() == lastValues(writes).size();
                });
                inspect(node, partition, viewOn(node, partition));
            }
        });
    }

    private void await(SimulatedNode node, TopicPartition partition, String claim, Predicate<ReplicaView> holds) {
        // A topic that was created only after the faults may not have reached the node yet.
        for (int waitedMs = 0;
                viewOn(node, partition) == null || !holds.test(viewOn(node, partition));
                waitedMs += 500) {
            if (waitedMs >= SETTLE_MS) {
                throw cluster.simulation()
                        .failure("waited in vain until " + partition + " on " + node + " " + claim, null);
            }
            cluster.simulation().runFor(500);
        }
    }
}
