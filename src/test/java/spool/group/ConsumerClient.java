package spool.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import spool.protocol.ConsumerGroupHeartbeat.Request;
import spool.protocol.ConsumerGroupHeartbeat.Response;
import spool.protocol.ConsumerGroupHeartbeat.TopicPartitions;
import spool.protocol.ErrorCode;
import spool.protocol.PartitionId;

/** A member that speaks the consumer protocol. It adopts each assignment at once, and says so in its next heartbeat. */
final class ConsumerClient {
    static final int REBALANCE_MS = 20_000;

    final String id;
    String instanceId;
    List<String> topics = List.of("orders");
    String regex;
    String assignor;
    int epoch;
    int intervalMs;
    Set<PartitionId> owned = Set.of();

    private final TestShard shard;

    ConsumerClient(TestShard shard, String id) {
        this.shard = shard;
        this.id = id;
    }

    /** One that says everything. */
    Request request() {
        return new Request(
                "g",
                id,
                epoch,
                instanceId,
                null,
                REBALANCE_MS,
                topics,
                regex,
                assignor,
                Partitions.byTopic(owned, TopicPartitions::new));
    }

    Response send(Request request) {
        return Answer.<Response>of(
                        reply -> reply.send(shard.state().consumerHeartbeat(request, new Requester("app", "/host", 1))),
                        Response.DEFAULT::withErrorCode)
                .get();
    }

    ErrorCode tryHeartbeat() {
        Response response = send(request());
        if (response.errorCode() != ErrorCode.NONE) return response.errorCode();
        epoch = response.memberEpoch();
        intervalMs = response.heartbeatIntervalMs();
        owned = new LinkedHashSet<>();
        response.assignment()
                .topicPartitions()
                .forEach(topic -> Partitions.addTo(owned, topic.topicId(), topic.partitions()));
        return ErrorCode.NONE;
    }

    /** Returns the numbers of the partitions that it then has. */
    List<Integer> heartbeat() {
        assertThat(tryHeartbeat()).isEqualTo(ErrorCode.NONE);
        return owned.stream().map(PartitionId::partition).toList();
    }

    ErrorCode leave(int leavingEpoch) {
        return send(request().withMemberEpoch(leavingEpoch)).errorCode();
    }

    ErrorCode commit(int partition, int inEpoch) {
        return Commits.commit(
                shard, Commits.of("orders", partition, 1).withMemberId(id).withGenerationIdOrMemberEpoch(inEpoch));
    }

    static void settle(ConsumerClient... members) {
        for (int round = 0; round < 4; round++) {
            for (ConsumerClient member : members) member.heartbeat();
        }
    }
}
