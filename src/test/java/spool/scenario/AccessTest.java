package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import spool.client.AclAdmin;
import spool.client.AdminCalls;
import spool.metadata.Acl;
import spool.metadata.Acl.Permission;
import spool.metadata.AclOperation;
import spool.metadata.Quota;
import spool.metadata.ResourcePattern;
import spool.metadata.ResourceType;
import spool.protocol.AlterClientQuotas;
import spool.protocol.Api;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.Message;
import spool.protocol.Payload;
import spool.protocol.Produce;
import spool.protocol.TopicPartition;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;

/** ACLs and quotas on a simulated node, whose clients are all {@code User:ANONYMOUS}. */
class AccessTest {
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);
    private static final Acl ALLOW = acl(Acl.WILDCARD, AclOperation.ALL, Permission.ALLOW);
    private static final Acl DENY = acl("orders", AclOperation.WRITE, Permission.DENY);

    private final SimulatedCluster cluster = new SimulatedCluster(
                    1,
                    Map.of(
                            "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                            "allow.everyone.if.no.acl.found", "true",
                            "metadata.log.max.record.bytes.between.snapshots", "1",
                            "quota.window.num", "2"))
            .start();
    private final AdminCalls calls = cluster.admin().calls();
    private final AclAdmin acls = new AclAdmin(calls);

    AccessTest() {
        cluster.createTopic("orders", 1, Map.of());
    }

    @Test
    void denialOutlastsTheRemovalOfItsNeighbourAndAPowerCut() {
        Acl neighbour = acl("orders", AclOperation.READ, Permission.DENY);
        assertThat(produce().errorCode()).isEqualTo(ErrorCode.NONE);
        cluster.await("ACLs are added", () -> acls.create(List.of(ALLOW, DENY, neighbour)));
        assertThat(produce().errorCode()).isEqualTo(ErrorCode.TOPIC_AUTHORIZATION_FAILED);

        cluster.await("one is removed", () -> acls.delete(List.of(neighbour)));
        setQuota("consumer_byte_rate", 5000);
        cluster.simulation().runFor(1000);
        cluster.node(1).machine().powerCut();
        cluster.start();

        assertThat(cluster.image().access().acls().values()).containsExactly(ALLOW, DENY);
        assertThat(cluster.image().access().quotas().values()).map(Quota::rate).containsExactly(5000.0);
        assertThat(produce().errorCode()).isEqualTo(ErrorCode.TOPIC_AUTHORIZATION_FAILED);
        cluster.await("the denial is removed", () -> acls.delete(List.of(DENY)));
        assertThat(produce().errorCode()).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void producerThatIgnoresItsThrottleIsHeldToItsRate() {
        setQuota("producer_byte_rate", 20_000);
        long startMs = cluster.simulation().nowMs();
        for (int i = 0; i < 21; i++) assertThat(produce().errorCode()).isEqualTo(ErrorCode.NONE);

        // 200 KB are paid for before the last request starts, less the burst of one second.
        assertThat(cluster.simulation().nowMs() - startMs).isBetween(8500L, 10_000L);
        assertThat(send(Produce.API, produceRequest()).throttleTimeMs()).isBetween(400, 600);
    }

    @Test
    void consumerThatIgnoresItsThrottleIsHeldToItsRate() {
        for (int i = 0; i < 6; i++) produce();
        setQuota("consumer_byte_rate", 2000);
        long startMs = cluster.simulation().nowMs();
        for (long offset = 0; offset < 6; ) {
            var from = Fetch.PartitionQuery.DEFAULT.withFetchOffset(offset).withPartitionMaxBytes(1);
            Fetch.Response response = send(
                    Fetch.API,
                    Fetch.Request.DEFAULT.withTopics(List.of(new Fetch.TopicQuery("", topicId(), List.of(from)))));
            if (response.responses().get(0).partitions().get(0).records().sizeBytes() == 0) continue;
            assertThat(response.throttleTimeMs()).isGreaterThan(3000);
            offset++;
        }
        assertThat(cluster.simulation().nowMs() - startMs).isBetween(23_000L, 26_000L);
    }

    private void setQuota(String key, double rate) {
        var entry = new AlterClientQuotas.Entry(
                List.of(new AlterClientQuotas.Part("user", null)),
                List.of(new AlterClientQuotas.Edit(key, rate, false)));
        assertThat(send(AlterClientQuotas.API, new AlterClientQuotas.Request(List.of(entry), false))
                        .entries()
                        .get(0)
                        .errorCode())
                .isEqualTo(ErrorCode.NONE);
    }

    private Produce.PartitionResult produce() {
        return send(Produce.API, produceRequest())
                .responses()
                .get(0)
                .partitionResponses()
                .get(0);
    }

    private Produce.Request produceRequest() {
        RecordBatch batch = new BatchBuilder()
                .add(RecordBatch.NO_TIMESTAMP, null, new byte[10_000])
                .build();
        var data = new Produce.PartitionData(0, new Payload.InMemory(batch.bytes()));
        return new Produce.Request(
                null, -1, 30_000, List.of(new Produce.TopicData(ORDERS.topic(), topicId(), List.of(data))));
    }

    private UUID topicId() {
        return cluster.image().topic(ORDERS.topic()).id();
    }

    private <Q extends Message, R extends Message> R send(Api<Q, R> api, Q request) {
        return cluster.await(api + " is answered", () -> calls.toBroker(1, api, request));
    }

    private static Acl acl(String topic, AclOperation operation, Permission permission) {
        return new Acl(
                new ResourcePattern(ResourceType.TOPIC, ResourcePattern.Kind.LITERAL, topic),
                "User:ANONYMOUS",
                Acl.WILDCARD,
                operation,
                permission);
    }
}
