package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.scenario.StoryPartition.ALL;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.client.ReassignmentAdmin;
import spool.metadata.BrokerState;
import spool.metadata.MetadataRecord.PartitionState;
import spool.protocol.AlterPartitionReassignments;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.ListPartitionReassignments;
import spool.protocol.TopicPartition;
import spool.simulator.Machine;

/** Partitions moving between brokers 2 to 6. Node 1 is the controller. */
class ReassignmentTest {
    private final SimulatedCluster cluster = new SimulatedCluster(1, Topology.apart(1, 5), Map.of()).start();
    private final StoryPartition orders = new StoryPartition(cluster, "orders", List.of(2, 3, 4), Map.of());

    @Test
    void producerSeesNoErrorWhileEveryReplicaIsReplaced() {
        var writer = new NumberedWriter(cluster, Map.of("linger.ms", "0"));
        for (List<Integer> target : List.of(List.of(5, 6), List.of(2), List.of(3), List.of(6, 5, 4, 2))) {
            cluster.begin(() -> admin().move(Map.of(orders.name(), target), true));
            for (int i = 0; i < 100; i++) {
                writer.write(orders.name(), 100);
                cluster.simulation().runFor(1);
            }
            orders.awaitReplicas(target);
        }
        writer.verify();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void replicaThatMissedBeingRemovedAndAddedAgainBringsNoDeletedKeyBack(boolean isRestarted) {
        var table = new StoryPartition(
                cluster,
                "table",
                List.of(2, 3, 4),
                Map.of("cleanup.policy", "compact", "delete.retention.ms", "0", "max.compaction.lag.ms", "100"));
        table.set("deleted", "old");
        Machine away = cluster.node(4).machine();
        if (isRestarted) {
            away.kill();
        } else {
            away.pause();
        }
        table.moveTo(2, 3);
        table.set("deleted", null);
        table.set("kept", "new");
        cluster.simulation().runFor(60_000);
        assertThat(table.logOn(cluster.node(2))).containsExactly("new");

        table.moveTo(2, 3, 4);
        if (isRestarted) {
            cluster.node(4).start();
        } else {
            away.resume();
        }
        table.awaitReplicas(List.of(2, 3, 4));

        assertThat(table.logOn(cluster.node(4))).containsExactly("new");
    }

    @Test
    void oldReplicasStayUntilEveryNewOneIsInSync() {
        orders.produce(ALL, "paid");
        takeDown(6);
        orders.moveTo(5, 6, 4);
        orders.awaitIsr(nodes(5, 4, 2, 3));
        PartitionState moving = orders.state();
        assertThat(cluster.await("the list", () -> admin().list()))
                .isEqualTo(Map.of(
                        orders.name(),
                        new ListPartitionReassignments.Move(0, List.of(5, 6, 4, 2, 3), List.of(5, 6), List.of(2, 3))));

        cluster.node(6).start();
        orders.awaitReplicas(List.of(5, 6, 4));
        assertThat(orders.state().partitionEpoch()).as("one decision").isEqualTo(moving.partitionEpoch() + 1);
        assertThat(orders.state().leader()).isEqualTo(5);
        assertThat(orders.logOn(cluster.node(6))).containsExactly("paid");
        assertThat(cluster.await("the list", () -> admin().list())).isEmpty();
    }

    @Test
    void idleReplicaThatHearsOfItsMoveBeforeTheLeaderStillJoins() {
        cluster.simulation()
                .network()
                .cutOneWay(cluster.node(1).machine(), cluster.node(2).machine());
        var request = AlterPartitionReassignments.Request.DEFAULT.withTopics(List.of(
                new AlterPartitionReassignments.TopicTargets(
                        "orders", List.of(new AlterPartitionReassignments.Target(0, List.of(2, 3, 5))))));
        cluster.await(
                "it has begun", () -> cluster.admin().calls().toBroker(5, AlterPartitionReassignments.API, request));
        cluster.simulation().runFor(100);
        assertThat(cluster.node(2).image().partition(orders.name()).adding()).isEmpty();

        cluster.simulation()
                .network()
                .heal(cluster.node(1).machine(), cluster.node(2).machine());
        orders.awaitReplicas(List.of(2, 3, 5));
    }

    @Test
    void replicasThatAreBeingAddedDoNotRaiseTheMinimum() {
        takeDown(4, 5, 6);
        orders.moveTo(2, 3, 4, 5, 6);
        orders.produce(ALL, "two of three are enough");
        assertThat(orders.state().isr()).containsExactly(2, 3);
    }

    @Test
    void shrinkWaitsForTheReplicaThatIsToBeLeft() {
        takeDown(4);
        orders.produce(ALL, "paid");
        orders.moveTo(4);
        assertThat(orders.state().removing()).containsExactly(2, 3);
        int epoch = orders.state().leaderEpoch();

        cluster.node(4).start();
        orders.awaitReplicas(List.of(4));
        assertThat(orders.state().leaderEpoch()).isEqualTo(epoch + 1);
        assertThat(orders.consume()).containsExactly("paid");
    }

    @Test
    void cancelRestoresTheReplicasInTheirOrderUnderANewEpoch() {
        takeDown(6);
        orders.moveTo(6, 5, 4);
        orders.awaitIsr(nodes(5, 4, 2, 3));
        int epoch = orders.state().leaderEpoch();
        assertThat(cancel()).isEqualTo(ErrorCode.NONE);
        assertThat(orders.state().replicas()).containsExactly(2, 3, 4);
        assertThat(orders.state().leader()).isEqualTo(2);
        assertThat(orders.state().leaderEpoch()).isEqualTo(epoch + 1);
        assertThat(cancel()).isEqualTo(ErrorCode.NO_REASSIGNMENT_IN_PROGRESS);
    }

    @Test
    void cancelIsRefusedWhileOnlyANewReplicaHasTheRecords() {
        var lone = new StoryPartition(cluster, "lone", List.of(2), Map.of());
        takeDown(6);
        lone.moveTo(5, 6);
        lone.awaitIsr(nodes(5, 2));
        takeDown(2);
        lone.produce(ALL, "only on 5");
        assertThat(cluster.await("an answer", () -> admin().cancel(List.of(lone.name())))
                        .get(lone.name())
                        .code())
                .isEqualTo(ErrorCode.INVALID_REPLICA_ASSIGNMENT);
        assertThat(lone.consume()).containsExactly("only on 5");
    }

    @Test
    void cancelKeepsANewReplicaForAsLongAsTheMinimumNeedsIt() {
        takeDown(6);
        orders.moveTo(2, 5, 6);
        orders.awaitIsr(nodes(2, 5, 3, 4));
        takeDown(3, 4);
        assertThat(cancel()).isEqualTo(ErrorCode.NONE);
        assertThat(orders.state().replicas()).containsExactly(2, 3, 4, 5);
        orders.produce(ALL, "on 2 and 5");

        cluster.node(3).start();
        orders.awaitReplicas(List.of(2, 3, 4));
        assertThat(orders.logOn(cluster.node(3))).containsExactly("on 2 and 5");
    }

    @Test
    void newTargetDropsWhatTheOldOneAddedAndCanStillBeCancelled() {
        takeDown(5, 6);
        orders.moveTo(2, 3, 5);
        orders.moveTo(2, 3, 6);
        assertThat(orders.state().replicas()).containsExactly(2, 3, 6, 4);
        assertThat(cancel()).isEqualTo(ErrorCode.NONE);
        assertThat(orders.state().replicas()).containsExactly(2, 3, 4);
    }

    @Test
    void moveOutlivesAPowerCutOfTheWholeCluster() {
        orders.produce(ALL, "paid");
        takeDown(6);
        orders.moveTo(6, 5);
        cluster.nodes().forEach(node -> node.machine().powerCut());
        cluster.start();
        orders.awaitReplicas(List.of(6, 5));
        assertThat(orders.consume()).containsExactly("paid");
    }

    @Test
    void replicaThatReturnsAfterItsDirectoryFailedLeavesOneCopy() {
        SimulatedNode node = cluster.node(5);
        takeDown(5);
        node.settings().put("log.dirs", "/data,/more");
        node.start();
        cluster.awaitWhole(10_000);
        var first = new StoryPartition(cluster, "first", List.of(5), Map.of());
        first.produce(ALL, "keeps one directory busy");
        orders.moveTo(2, 3, 5);
        orders.awaitReplicas(List.of(2, 3, 5));
        orders.produce(ALL, "paid");
        assertThat(node.replica(orders.name()).directory().path()).hasToString("/more");

        node.disk().failNextFlush(path -> path.startsWith("/more"));
        orders.produce(ALL, "shipped");
        orders.moveTo(2, 3);
        orders.produce(ALL, "delivered");
        orders.moveTo(2, 3, 5);
        orders.awaitReplicas(List.of(2, 3, 5));
        assertThat(node.replica(orders.name()).directory().path()).hasToString("/data");
        takeDown(5);
        node.start();
        cluster.awaitWhole(10_000);
        assertThat(node.disk().files().exists(Path.of("/more/orders-0"))).isFalse();
        assertThat(orders.logOn(node)).containsExactly("paid", "shipped", "delivered");
    }

    @Test
    void topicThatGrowsInMidMoveGetsTheFactorOfTheTargetAndCanBeDeleted() {
        takeDown(6);
        orders.moveTo(5, 6);
        cluster.await("it has grown", () -> cluster.admin().growTopic("orders", 2, List.of()));
        PartitionState added = cluster.stateOf(new TopicPartition("orders", 1));
        assertThat(added.replicas()).hasSize(2);
        assertThat(added.isPlacedByHand()).isFalse();

        cluster.await("it is deleted", () -> cluster.admin().deleteTopic("orders"));
        assertThat(cluster.await("the list", () -> admin().list())).isEmpty();
        cluster.node(6).start();
        cluster.awaitWhole(10_000);
    }

    @Test
    void operatorsChoiceOfReplicasIsRemembered() {
        cluster.createTopic("placed", 1, Map.of());
        var placed = new TopicPartition("placed", 0);
        assertThat(orders.state().isPlacedByHand()).isTrue();
        assertThat(cluster.stateOf(placed).isPlacedByHand()).isFalse();
        assertThat(refusalOf(placed, cluster.stateOf(placed).replicas(), false)).isEqualTo(ErrorCode.NONE);
        assertThat(cluster.stateOf(placed).isPlacedByHand()).isTrue();
    }

    @Test
    void badTargetIsRefusedAndChangesNothing() {
        PartitionState before = orders.state();
        for (List<Integer> target : List.of(List.<Integer>of(), List.of(2, 2, 3), List.of(2, 3, 1), List.of(-1))) {
            assertThat(refusalOf(orders.name(), target, true)).isEqualTo(ErrorCode.INVALID_REPLICA_ASSIGNMENT);
        }
        assertThat(refusalOf(orders.name(), List.of(2, 3), false)).isEqualTo(ErrorCode.INVALID_REPLICATION_FACTOR);
        assertThat(refusalOf(new TopicPartition("orders", 1), List.of(2), true))
                .isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);

        var target = new AlterPartitionReassignments.Target(0, List.of(5));
        var twice = AlterPartitionReassignments.Request.DEFAULT.withTopics(
                List.of(new AlterPartitionReassignments.TopicTargets("orders", List.of(target, target))));
        assertThat(cluster.await(
                                "an answer",
                                () -> cluster.admin().calls().toAny(AlterPartitionReassignments.API, twice))
                        .responses()
                        .get(0)
                        .partitions())
                .map(result -> result.errorCode())
                .containsExactly(ErrorCode.INVALID_REQUEST, ErrorCode.INVALID_REQUEST);
        assertThat(orders.state()).isEqualTo(before);
    }

    private ErrorCode refusalOf(TopicPartition partition, List<Integer> target, boolean mayChangeFactor) {
        return cluster.await("an answer", () -> admin().move(Map.of(partition, target), mayChangeFactor))
                .getOrDefault(partition, ApiError.NONE)
                .code();
    }

    private ErrorCode cancel() {
        return cluster.await("an answer", () -> admin().cancel(List.of(orders.name())))
                .getOrDefault(orders.name(), ApiError.NONE)
                .code();
    }

    private ReassignmentAdmin admin() {
        return new ReassignmentAdmin(cluster.admin().calls());
    }

    private SimulatedNode[] nodes(int... ids) {
        return IntStream.of(ids).mapToObj(cluster::node).toArray(SimulatedNode[]::new);
    }

    private void takeDown(int... ids) {
        for (SimulatedNode node : nodes(ids)) {
            node.machine().kill();
            cluster.runUntil(node + " is fenced", () -> cluster.image().stateOf(node.id()) == BrokerState.FENCED);
        }
    }
}
