package spool.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import spool.client.KafkaProducer;
import spool.client.ProducerRecord;
import spool.client.ReassignmentAdmin;
import spool.client.RecordMetadata;
import spool.log.LogReader;
import spool.log.LogView;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.Reassignment;
import spool.protocol.TopicPartition;
import spool.replica.ReplicaView;

/** The one partition of a topic, in the words that a story needs. Its first replica leads it to begin with. */
public final class StoryPartition {
    public static final String ALL = "all";
    public static final String LEADER = "1";

    private final SimulatedCluster cluster;
    private final TopicPartition name;

    public StoryPartition(
            SimulatedCluster cluster, String topic, List<Integer> replicas, Map<String, String> settings) {
        this.cluster = cluster;
        this.name = new TopicPartition(topic, 0);
        cluster.await(topic + " is created", () -> cluster.admin().createTopic(topic, List.of(replicas), settings));
    }

    public TopicPartition name() {
        return name;
    }

    /** Waits for the acknowledgement. */
    public void produce(String acks, String value) {
        await(beginProduce(acks, value));
    }

    /** @param value null for a tombstone */
    public void set(String key, String value) {
        await(send(ALL, key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8)));
    }

    private void await(CompletableFuture<RecordMetadata> result) {
        cluster.runUntil("a record is acknowledged", result::isDone);
        result.join();
    }

    /** Through a producer of its own, which keeps trying. */
    public CompletableFuture<RecordMetadata> beginProduce(String acks, String value) {
        return send(acks, null, value.getBytes(UTF_8));
    }

    private CompletableFuture<RecordMetadata> send(String acks, byte[] key, byte[] value) {
        return cluster.begin(() -> {
            KafkaProducer producer = cluster.newProducer(Map.of(
                    "acks",
                    acks,
                    "enable.idempotence",
                    Boolean.toString(acks.equals(ALL)),
                    "linger.ms",
                    "0",
                    "request.timeout.ms",
                    "1000"));
            return producer.send(ProducerRecord.of(name, key, value))
                    .whenComplete((written, failure) -> cluster.clientLoop().execute(producer::abort));
        });
    }

    /** What a consumer reads. */
    public List<String> consume() {
        return cluster.readAll(name).stream()
                .map(record -> new String(record.value(), UTF_8))
                .toList();
    }

    /** All that a replica holds, committed or not. */
    public List<String> logOn(SimulatedNode node) {
        LogView log = node.replica(name).view().log();
        return CommitLedger.read(new LogReader(), log, log.startOffset(), log.endOffset()).stream()
                .map(entry -> UTF_8.decode(entry.value()).toString())
                .toList();
    }

    public long highWatermarkOn(SimulatedNode node) {
        return node.replica(name).view().highWatermark();
    }

    public PartitionState state() {
        return cluster.stateOf(name);
    }

    /** Returns once the move has begun. */
    public void moveTo(Integer... replicas) {
        assertThat(cluster.await(
                        name + " is reassigned",
                        () -> new ReassignmentAdmin(cluster.admin().calls())
                                .move(Map.of(name, List.of(replicas)), true)))
                .isEmpty();
    }

    public void awaitReplicas(List<Integer> replicas) {
        cluster.runUntil(
                name + " is on " + replicas,
                () -> state().replicas().equals(replicas) && !new Reassignment(state()).isUnderWay());
    }

    public void awaitLeader(SimulatedNode node) {
        cluster.runUntil(node + " leads " + name, () -> state().leader() == node.id() && isLedBy(node));
    }

    /** In the node's own opinion. */
    public boolean isLedBy(SimulatedNode node) {
        return node.isReady()
                && node.replica(name) != null
                && node.replica(name).view().role() == ReplicaView.Role.LEADER;
    }

    public void awaitIsr(SimulatedNode... members) {
        List<Integer> ids = Arrays.stream(members).map(SimulatedNode::id).toList();
        cluster.runUntil(
                "the ISR of " + name + " is " + ids, () -> state().isr().equals(ids));
    }
}
