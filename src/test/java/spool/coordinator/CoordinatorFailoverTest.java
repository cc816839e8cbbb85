package spool.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import spool.metadata.BrokerState;
import spool.metadata.TopicImage;
import spool.metadata.TopicNames;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.scenario.SimulatedCluster;
import spool.scenario.SimulatedNode;
import spool.scenario.Topology;

/** One shard, on three nodes. */
class CoordinatorFailoverTest {
    private static final TopicPartition SHARD = new TopicPartition(TopicNames.CONSUMER_OFFSETS, 0);

    private SimulatedCluster cluster;

    @Test
    void aLeaderThatComesBackHasForgottenWhatItCouldNotCommitAndLearnsWhatItMissed() {
        start(Map.of());
        SimulatedNode first = createShard();
        assertThat(commit(first, 1)).isEqualTo(ErrorCode.NONE);

        cluster.isolateFromPeers(first);
        assertThat(commit(first, 2)).isIn(ErrorCode.COORDINATOR_NOT_AVAILABLE, ErrorCode.NOT_COORDINATOR);
        SimulatedNode second = awaitLeaderOtherThan(first);
        assertThat(fetch(second)).isEqualTo(1);
        assertThat(commit(second, 3)).isEqualTo(ErrorCode.NONE);

        cluster.simulation().network().heal();
        cluster.awaitWhole(60_000);
        if (leader() != first) leader().machine().powerCut();
        cluster.runUntil("the first leads again", () -> cluster.stateOf(SHARD).leader() == first.id());
        cluster.simulation().runFor(1000);
        assertThat(fetch(first)).isEqualTo(3);
    }

    @Test
    void aWriteThatIsRefusedForWantOfReplicasIsNotShownUntilTheyAreBack() {
        start(Map.of("min.insync.replicas", "3"));
        SimulatedNode leader = createShard();
        assertThat(commit(leader, 1)).isEqualTo(ErrorCode.NONE);
        SimulatedNode follower = cluster.node(leader.id() % 3 + 1);
        follower.machine().kill();
        cluster.runUntil("it is out of sync", () -> cluster.stateOf(SHARD).isr().size() == 2);
        cluster.simulation().runFor(1000);

        assertThat(commit(leader, 2)).isEqualTo(ErrorCode.COORDINATOR_NOT_AVAILABLE);
        var wire = new GroupWire(cluster, leader);
        CompletableFuture<Long> fetch = wire.fetch("g");
        cluster.simulation().runFor(500);
        assertThat(fetch).isNotDone();
        follower.start();
        assertThat(wire.await(fetch)).isEqualTo(2);

        leader.machine().powerCut();
        awaitLeaderOtherThan(leader);
        // The next leader can't tell that its log is committed until all three are in sync again.
        leader.start();
        cluster.awaitWhole(60_000);
        assertThat(fetch(leader())).isEqualTo(2);
    }

    @Test
    void firstUseWithABrokerDownStillMakesThreeReplicas() {
        start(Map.of());
        cluster.node(3).machine().kill();
        cluster.runUntil("it is fenced", () -> cluster.image().stateOf(3) == BrokerState.FENCED);
        assertThat(commit(createShard(), 1)).isEqualTo(ErrorCode.NONE);
        assertThat(cluster.stateOf(SHARD).replicas()).hasSize(3);
    }

    private void start(Map<String, String> settings) {
        var all = new TreeMap<>(settings);
        all.put("offsets.topic.num.partitions", "1");
        cluster = new SimulatedCluster(1, Topology.combined(3), all).start();
        cluster.createTopic("orders", 1, Map.of());
    }

    private SimulatedNode createShard() {
        assertThat(new GroupWire(cluster, cluster.node(1)).findCoordinator().errorCode())
                .isEqualTo(ErrorCode.NONE);
        cluster.simulation().runFor(1000);
        return leader();
    }

    private SimulatedNode leader() {
        return cluster.node(cluster.stateOf(SHARD).leader());
    }

    private SimulatedNode awaitLeaderOtherThan(SimulatedNode old) {
        cluster.runUntil(
                "another leads",
                () -> !List.of(old.id(), TopicImage.NO_LEADER)
                        .contains(cluster.stateOf(SHARD).leader()));
        cluster.simulation().runFor(1000);
        return leader();
    }

    private ErrorCode commit(SimulatedNode node, long offset) {
        var wire = new GroupWire(cluster, node);
        return wire.await(wire.commit("g", offset));
    }

    private long fetch(SimulatedNode node) {
        var wire = new GroupWire(cluster, node);
        return wire.await(wire.fetch("g"));
    }
}
