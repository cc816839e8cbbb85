package spool.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import spool.config.ConfigResource;
import spool.metadata.TopicNames;
import spool.protocol.ConsumerGroupHeartbeat;
import spool.protocol.DeleteGroups;
import spool.protocol.ErrorCode;
import spool.protocol.JoinGroup;
import spool.protocol.ListGroups;
import spool.protocol.TopicPartition;
import spool.scenario.SimulatedCluster;
import spool.scenario.SimulatedNode;

/** The runtime on a simulated node, seen through the requests of the group coordinator. */
class CoordinatorTest {
    private final SimulatedCluster cluster =
            new SimulatedCluster(1, Map.of("offsets.topic.num.partitions", "3", "offsets.topic.segment.bytes", "4096"));
    private final SimulatedNode node = cluster.node(1);
    private GroupWire wire = new GroupWire(cluster, node);

    @BeforeEach
    void start() {
        cluster.start().createTopic("orders", 1, Map.of());
    }

    @Test
    void theFirstLookUpCreatesACompactedTopicAndIsAnsweredWithACoordinator() {
        assertThat(wire.await(wire.commit("g", 1))).isEqualTo(ErrorCode.NOT_COORDINATOR);
        assertThat(wire.findCoordinator().nodeId()).isEqualTo(1);
        assertThat(wire.await(wire.commit("g", 1))).isEqualTo(ErrorCode.NONE);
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
        assertThat(wire.findCoordinator().errorCode()).isEqualTo(ErrorCode.COORDINATOR_NOT_AVAILABLE);
        assertThat(cluster.simulation().story().toString()).contains("Can't create __consumer_offsets");
    }

    @Test
    void nobodyHearsOfACommitUntilItIsOnDisk() {
        wire.findCoordinator();
        wire.await(wire.commit("g", 1));
        node.disk().stall(1000);
        CompletableFuture<ErrorCode> commit = wire.commit("g", 2);
        cluster.simulation().runFor(100);
        wire = new GroupWire(cluster, node);
        CompletableFuture<Long> fetch = wire.fetch("g");
        cluster.simulation().runFor(800);
        assertThat(commit).isNotDone();
        assertThat(fetch).isNotDone();
        assertThat(wire.await(fetch)).isEqualTo(2);
        assertThat(wire.await(commit)).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void aCommitThatTimesOutLeavesTheShardAgreeingWithItsLog() {
        wire.findCoordinator();
        wire.await(wire.commit("g", 1));
        node.disk().stall(6000);
        assertThat(wire.await(wire.commit("g", 2))).isEqualTo(ErrorCode.COORDINATOR_NOT_AVAILABLE);
        assertThat(wire.await(wire.fetch("g"))).isEqualTo(2);
        restart();
        assertThat(wire.await(wire.fetch("g"))).isEqualTo(2);
    }

    @Test
    void acknowledgedCommitsSurvivePowerCuts() {
        wire.findCoordinator();
        long[] acknowledged = {0};
        for (int life = 0; life < 10; life++) {
            long first = acknowledged[0] + 1000;
            for (long offset = first; offset < first + 100; offset++) {
                long sent = offset;
                wire.commit("g", sent)
                        .thenAccept(error -> acknowledged[0] = error == ErrorCode.NONE ? sent : acknowledged[0]);
            }
            long enough = first + 7 * life;
            cluster.runUntil("some are acknowledged", () -> acknowledged[0] >= enough);
            restart();
            assertThat(wire.await(wire.fetch("g"))).isBetween(acknowledged[0], first + 99);
        }
    }

    @Test
    void requestsOnManyGroupsAreAnsweredFromEveryShardInTheOrderAsked() {
        wire.findCoordinator();
        List<String> ids = List.of("e", "a", "d", "b", "c");
        ids.forEach(id -> wire.await(wire.commit(id, 1)));
        assertThat(wire.await(wire.send(ListGroups.API, ListGroups.Request.DEFAULT.withStatesFilter(List.of("empty"))))
                        .groups())
                .extracting(ListGroups.ListedGroup::groupId)
                .containsExactlyInAnyOrderElementsOf(ids);
        assertThat(wire.await(wire.send(DeleteGroups.API, new DeleteGroups.Request(List.of("e", "x", "a", "e"))))
                        .results())
                .extracting(result -> result.groupId() + " " + result.errorCode())
                .containsExactly("e NONE", "x GROUP_ID_NOT_FOUND", "a NONE");
    }

    @Test
    void offsetsGoWithTheirTopic() {
        wire.findCoordinator();
        wire.await(wire.commit("g", 5));
        cluster.await("deletion", () -> cluster.admin().deleteTopic("orders"));
        cluster.createTopic("orders", 1, Map.of());
        wire = new GroupWire(cluster, node);
        assertThat(wire.await(wire.fetch("g"))).isEqualTo(-1);
    }

    @Test
    void aWaitingJoinIsSentAwayWhenItsShardCloses() {
        node.settings().put("group.initial.rebalance.delay.ms", "10000");
        restart();
        wire.findCoordinator();
        var protocols = List.of(JoinGroup.Protocol.DEFAULT);
        var join = wire.send(
                JoinGroup.API, new JoinGroup.Request("g", 10_000, 20_000, "", "static", "test", protocols, null));
        cluster.simulation().runFor(100);
        cluster.await("deletion", () -> cluster.admin().deleteTopic(TopicNames.CONSUMER_OFFSETS));
        assertThat(wire.await(join).errorCode()).isEqualTo(ErrorCode.NOT_COORDINATOR);

        wire.findCoordinator();
        assertThat(wire.await(wire.commit("g", 1))).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void aGroupsOwnSettingReachesAShardThatIsAlreadyServing() {
        wire.findCoordinator();
        var join = new ConsumerGroupHeartbeat.Request(
                "g", "ann", 0, null, null, 1000, List.of("orders"), null, null, List.of());
        wire.await(wire.send(ConsumerGroupHeartbeat.API, join));
        cluster.await(
                "the change",
                () -> cluster.admin()
                        .configs()
                        .alter(ConfigResource.group("g"), Map.of("consumer.heartbeat.interval.ms", "6000"), List.of()));
        cluster.simulation().runFor(30_000);
        assertThat(wire.await(wire.send(ConsumerGroupHeartbeat.API, join)).heartbeatIntervalMs())
                .isEqualTo(6000);
    }

    private void restart() {
        node.machine().powerCut();
        cluster.start();
        wire = new GroupWire(cluster, node);
    }
}
