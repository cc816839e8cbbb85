package spool.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import spool.metadata.TopicNames;
import spool.net.BufferPool;
import spool.net.ClientConnection;
import spool.protocol.Api;
import spool.protocol.DeleteGroups;
import spool.protocol.ErrorCode;
import spool.protocol.FindCoordinator;
import spool.protocol.JoinGroup;
import spool.protocol.ListGroups;
import spool.protocol.Message;
import spool.protocol.OffsetCommit;
import spool.protocol.OffsetFetch;
import spool.protocol.TopicPartition;
import spool.runtime.Address;
import spool.scenario.SimulatedCluster;
import spool.scenario.SimulatedNode;

/** The runtime on a simulated node, seen through the requests of the group coordinator. */
class CoordinatorTest {
    private final SimulatedCluster cluster =
            new SimulatedCluster(1, Map.of("offsets.topic.num.partitions", "3", "offsets.topic.segment.bytes", "4096"));
    private final SimulatedNode node = cluster.node(1);
    private ClientConnection connection;
    private UUID ordersId;

    @BeforeEach
    void start() {
        cluster.start().createTopic("orders", 1, Map.of());
    }

    @Test
    void theFirstLookUpCreatesACompactedTopicAndIsAnsweredWithACoordinator() {
        assertThat(await(commit("g", 1))).isEqualTo(ErrorCode.NOT_COORDINATOR);
        assertThat(findCoordinator().nodeId()).isEqualTo(1);
        assertThat(await(commit("g", 1))).isEqualTo(ErrorCode.NONE);
        String topic = TopicNames.CONSUMER_OFFSETS;
        assertThat(cluster.await("settings", () -> cluster.admin().configs().describeTopics(List.of(topic)))
                        .get(topic))
                .anyMatch(setting -> setting.name().equals("cleanup.policy")
                        && setting.value().equals("compact"));
        assertThat(cluster.readAll(new TopicPartition(topic, 'g' % 3))).isNotEmpty();
    }

    @Test
    void aFactorThatTheClusterCannotMeetIsNotLowered() {
        node.settings().put("offsets.topic.replication.factor", "3");
        restart();
        assertThat(findCoordinator().errorCode()).isEqualTo(ErrorCode.COORDINATOR_NOT_AVAILABLE);
        assertThat(cluster.simulation().story().toString()).contains("Can't create __consumer_offsets");
    }

    @Test
    void nobodyHearsOfACommitUntilItIsOnDisk() {
        findCoordinator();
        await(commit("g", 1));
        node.disk().stall(1000);
        CompletableFuture<ErrorCode> commit = commit("g", 2);
        cluster.simulation().runFor(100);
        connection = null;
        CompletableFuture<Long> fetch = fetch("g");
        cluster.simulation().runFor(800);
        assertThat(commit).isNotDone();
        assertThat(fetch).isNotDone();
        assertThat(await(fetch)).isEqualTo(2);
        assertThat(await(commit)).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void aCommitThatTimesOutLeavesTheShardAgreeingWithItsLog() {
        findCoordinator();
        await(commit("g", 1));
        node.disk().stall(6000);
        assertThat(await(commit("g", 2))).isEqualTo(ErrorCode.COORDINATOR_NOT_AVAILABLE);
        assertThat(await(fetch("g"))).isEqualTo(2);
        restart();
        assertThat(await(fetch("g"))).isEqualTo(2);
    }

    @Test
    void acknowledgedCommitsSurvivePowerCuts() {
        findCoordinator();
        long[] acknowledged = {0};
        for (int life = 0; life < 10; life++) {
            long first = acknowledged[0] + 1000;
            for (long offset = first; offset < first + 100; offset++) {
                long sent = offset;
                commit("g", sent)
                        .thenAccept(error -> acknowledged[0] = error == ErrorCode.NONE ? sent : acknowledged[0]);
            }
            long enough = first + 7 * life;
            cluster.runUntil("some are acknowledged", () -> acknowledged[0] >= enough);
            restart();
            assertThat(await(fetch("g"))).isBetween(acknowledged[0], first + 99);
        }
    }

    @Test
    void requestsOnManyGroupsAreAnsweredFromEveryShardInTheOrderAsked() {
        findCoordinator();
        List<String> ids = List.of("e", "a", "d", "b", "c");
        ids.forEach(id -> await(commit(id, 1)));
        assertThat(await(send(ListGroups.API, ListGroups.Request.DEFAULT.withStatesFilter(List.of("empty"))))
                        .groups())
                .extracting(ListGroups.ListedGroup::groupId)
                .containsExactlyInAnyOrderElementsOf(ids);
        assertThat(await(send(DeleteGroups.API, new DeleteGroups.Request(List.of("e", "x", "a", "e"))))
                        .results())
                .extracting(result -> result.groupId() + " " + result.errorCode())
                .containsExactly("e NONE", "x GROUP_ID_NOT_FOUND", "a NONE");
    }

    @Test
    void offsetsGoWithTheirTopic() {
        findCoordinator();
        await(commit("g", 5));
        cluster.await("deletion", () -> cluster.admin().deleteTopic("orders"));
        cluster.createTopic("orders", 1, Map.of());
        ordersId = null;
        assertThat(await(fetch("g"))).isEqualTo(-1);
    }

    @Test
    void aWaitingJoinIsSentAwayWhenItsShardCloses() {
        node.settings().put("group.initial.rebalance.delay.ms", "10000");
        restart();
        findCoordinator();
        var protocols = List.of(JoinGroup.Protocol.DEFAULT);
        var join =
                send(JoinGroup.API, new JoinGroup.Request("g", 10_000, 20_000, "", "static", "test", protocols, null));
        cluster.simulation().runFor(100);
        cluster.await("deletion", () -> cluster.admin().deleteTopic(TopicNames.CONSUMER_OFFSETS));
        assertThat(await(join).errorCode()).isEqualTo(ErrorCode.NOT_COORDINATOR);

        findCoordinator();
        assertThat(await(commit("g", 1))).isEqualTo(ErrorCode.NONE);
    }

    private void restart() {
        node.machine().powerCut();
        connection = null;
        cluster.start();
    }

    private FindCoordinator.Coordinator findCoordinator() {
        return await(send(FindCoordinator.API, FindCoordinator.Request.DEFAULT.withCoordinatorKeys(List.of("g"))))
                .coordinators()
                .get(0);
    }

    private CompletableFuture<ErrorCode> commit(String group, long offset) {
        var topic = new OffsetCommit.TopicCommit(
                "", ordersId(), List.of(OffsetCommit.PartitionCommit.DEFAULT.withCommittedOffset(offset)));
        return send(
                        OffsetCommit.API,
                        OffsetCommit.Request.DEFAULT.withGroupId(group).withTopics(List.of(topic)))
                .thenApply(
                        response -> response.topics().get(0).partitions().get(0).errorCode());
    }

    private CompletableFuture<Long> fetch(String group) {
        var topics = List.of(new OffsetFetch.TopicQuery("", ordersId(), List.of(0)));
        return send(
                        OffsetFetch.API,
                        OffsetFetch.Request.DEFAULT.withGroups(
                                List.of(new OffsetFetch.GroupQuery(group, null, -1, topics))))
                .thenApply(response -> response.groups()
                        .get(0)
                        .topics()
                        .get(0)
                        .partitions()
                        .get(0)
                        .committedOffset());
    }

    private UUID ordersId() {
        if (ordersId == null) {
            ordersId = cluster.await("the topic's id", () -> cluster.admin().lookUpTopic("orders", false))
                    .topicId();
        }
        return ordersId;
    }

    private <Q extends Message, R extends Message> CompletableFuture<R> send(Api<Q, R> api, Q request) {
        var response = new CompletableFuture<R>();
        cluster.clientLoop().execute(() -> {
            if (connection == null) {
                connection = new ClientConnection(
                        cluster.clientLoop(), new Address("node-1", 9092), "test", new BufferPool(1 << 20));
            }
            connection.send(
                    api,
                    request,
                    30_000,
                    received -> response.complete(received.response()),
                    response::completeExceptionally);
        });
        return response;
    }

    private <T> T await(CompletableFuture<T> result) {
        cluster.runUntil("the answer arrives", result::isDone);
        return result.join();
    }
}
