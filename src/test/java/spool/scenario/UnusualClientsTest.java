package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.client.ProducerRecord;
import spool.client.TransactionalProducer;
import spool.metadata.TopicImage;
import spool.metadata.TopicNames;
import spool.protocol.Api;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.ListOffsets;
import spool.protocol.Message;
import spool.protocol.Payload;
import spool.protocol.Produce;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;

/** Requests that Kafka's current Java client would not send: in old versions, or in a follower's name. */
class UnusualClientsTest {
    private SimulatedCluster cluster;
    private StoryPartition orders;

    private void start(int nodes, List<Integer> replicas) {
        var settings = Map.of("log.dir.reserve.bytes", "2000000");
        cluster = new SimulatedCluster(1, Topology.combined(nodes), settings).start();
        orders = new StoryPartition(cluster, "orders", replicas, Map.of());
        orders.produce(StoryPartition.ALL, "paid");
    }

    @ParameterizedTest
    @CsvSource({"12", "18"})
    void fetchInAFollowersNameSeesAndCommitsNoMoreThanAConsumers(int version) {
        start(3, List.of(1, 2));
        cluster.node(2).machine().pause();
        orders.produce(StoryPartition.LEADER, "on the leader alone");

        for (long offset : List.of(1L, 2L)) {
            Fetch.Request asFollower = fetchFrom(offset)
                    .withReplicaId(2)
                    .withReplicaState(
                            new Fetch.ReplicaState(2, cluster.image().broker(2).epoch()));
            Fetch.PartitionResult result = fetch(version, asFollower);

            assertThat(result.errorCode()).isEqualTo(ErrorCode.NONE);
            assertThat(result.records().sizeBytes()).isZero();
        }
        cluster.simulation().runFor(100);
        assertThat(orders.highWatermarkOn(cluster.node(1))).isEqualTo(1);
    }

    @Test
    void clientThatKnowsNoStorageErrorIsToldToLookForTheLeader() {
        start(1, List.of(1));
        SimulatedNode node = cluster.node(1);
        node.disk().setCapacity(node.disk().usedBytes());
        node.machine().powerCut();
        cluster.start(); // It finds that only its reserve is left.
        orders.awaitLeader(node);
        RecordBatch batch = new BatchBuilder().add(0, null, new byte[1]).build();

        assertThat(produce(4, null, batch)).isEqualTo(ErrorCode.KAFKA_STORAGE_ERROR);
        assertThat(produce(3, null, batch)).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }

    @ParameterizedTest
    @CsvSource({"6, KAFKA_STORAGE_ERROR", "5, NOT_LEADER_OR_FOLLOWER"})
    void consumerThatKnowsNoStorageErrorIsToldToLookForTheLeader(int version, ErrorCode expected) {
        start(1, List.of(1));
        SimulatedNode node = cluster.node(1);
        cluster.simulation().runFor(11_000); // Until the record is no longer taken to be in memory.
        node.disk().flipBit(node.file("orders-0/00000000000000000000.log"), RecordBatch.HEADER_BYTES);
        node.disk().evict(path -> false, 0);

        assertThat(fetch(version, fetchFrom(0)).errorCode()).isEqualTo(expected);
    }

    @Test
    void latestTimeIsFoundInsideABatchAndHiddenWhileItsTransactionIsOpen() {
        start(1, List.of(1));
        long peakMs = cluster.clientLoop().wallMs() + 60_000;
        TransactionalProducer producer = cluster.newTransactionalProducer(Map.of("transactional.id", "teller"));
        cluster.await("it has its id", producer::init);
        cluster.await("a batch is stored", () -> {
            for (long timeMs : List.of(peakMs - 2, peakMs, peakMs - 1)) {
                producer.send(new ProducerRecord("orders", 0, timeMs, null, new byte[1], List.of()));
            }
            return producer.flush();
        });
        assertThat(List.of(offsetOfLatestTime(false), offsetOfLatestTime(true))).containsExactly(2L, -1L);

        cluster.node(1).machine().powerCut();
        cluster.start();
        orders.awaitLeader(cluster.node(1));
        assertThat(List.of(offsetOfLatestTime(false), offsetOfLatestTime(true))).containsExactly(2L, -1L);

        cluster.await("it commits", producer::commit);
        cluster.simulation().runFor(100);
        assertThat(offsetOfLatestTime(true)).isEqualTo(2);
    }

    private long offsetOfLatestTime(boolean onlyCommitted) {
        var query = new ListOffsets.TopicQuery("orders", List.of(ListOffsets.PartitionQuery.DEFAULT.withTimestamp(-3)));
        var request = ListOffsets.Request.DEFAULT
                .withIsolationLevel(onlyCommitted ? 1 : 0)
                .withTopics(List.of(query));
        ListOffsets.PartitionResult result =
                call(ListOffsets.API, request).topics().get(0).partitions().get(0);
        assertThat(result.errorCode()).isEqualTo(ErrorCode.NONE);
        return result.offset();
    }

    @ParameterizedTest
    @CsvSource({"7", "13"})
    void producerWhoseCoordinatorIsDownGetsACodeThatEveryClientRetries(int version) {
        start(3, List.of(1));
        var state = new StoryPartition(cluster, TopicNames.TRANSACTION_STATE, List.of(2), Map.of());
        cluster.node(2).machine().kill();
        cluster.runUntil("nobody coordinates", () -> state.state().leader() == TopicImage.NO_LEADER);
        RecordBatch batch =
                new BatchBuilder().transactional().add(0, null, new byte[1]).build();
        batch.stampProducer(7, 0, 0);

        assertThat(produce(version, "teller", batch)).isEqualTo(ErrorCode.NOT_ENOUGH_REPLICAS);
    }

    private ErrorCode produce(int version, String transactionalId, RecordBatch batch) {
        var data = new Produce.PartitionData(0, new Payload.InMemory(batch.bytes()));
        var request = new Produce.Request(
                transactionalId, -1, 4000, List.of(new Produce.TopicData("orders", topicId(), List.of(data))));
        return call(Produce.API.upTo(version), request)
                .responses()
                .get(0)
                .partitionResponses()
                .get(0)
                .errorCode();
    }

    private Fetch.Request fetchFrom(long offset) {
        var query = Fetch.PartitionQuery.DEFAULT.withFetchOffset(offset).withPartitionMaxBytes(1000);
        return Fetch.Request.DEFAULT.withTopics(List.of(new Fetch.TopicQuery("orders", topicId(), List.of(query))));
    }

    private Fetch.PartitionResult fetch(int version, Fetch.Request request) {
        return call(Fetch.API.upTo(version), request)
                .responses()
                .get(0)
                .partitions()
                .get(0);
    }

    private <Q extends Message, R extends Message> R call(Api<Q, R> api, Q request) {
        return cluster.await(api + " is answered", () -> cluster.admin().calls().toBroker(1, api, request));
    }

    private UUID topicId() {
        return cluster.image().topic("orders").id();
    }
}
