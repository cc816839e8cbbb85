package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.scenario.StoryPartition.ALL;
import static spool.scenario.StoryPartition.LEADER;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.metadata.TopicImage;
import spool.simulator.Loss;
import spool.simulator.Network;
import spool.simulator.Simulation;

/** Ways in which replicated logs have been known to lose records, or to drift apart. The controller stands aside. */
class ReplicationTest {
    private static final Map<String, String> NEEDS_BOTH = Map.of("min.insync.replicas", "2");

    private final SimulatedCluster cluster = new SimulatedCluster(
                    7,
                    Topology.apart(1, 3),
                    Map.of("replica.lag.time.max.ms", "1000", "auto.leader.rebalance.enable", "false"))
            .start();
    private final Simulation simulation = cluster.simulation();
    private final Network network = simulation.network();
    private final SimulatedNode controller = cluster.node(1);
    private final SimulatedNode a = cluster.node(2);
    private final SimulatedNode b = cluster.node(3);
    private final SimulatedNode c = cluster.node(4);
    private final CommitLedger ledger = new CommitLedger(cluster, topic -> false);

    private StoryPartition create(Map<String, String> settings, SimulatedNode... replicas) {
        var orders = new StoryPartition(
                cluster,
                "orders",
                Arrays.stream(replicas).map(SimulatedNode::id).toList(),
                settings);
        orders.produce(ALL, "paid");
        return orders;
    }

    private void cut(SimulatedNode one, SimulatedNode other) {
        network.cut(one.machine(), other.machine());
    }

    private void assertAllHold(StoryPartition partition, String... values) {
        cluster.awaitWhole(30_000);
        simulation.runFor(1000);
        assertThat(ledger.haveReplicasConverged()).isTrue();
        assertThat(partition.consume()).containsExactly(values);
    }

    @Test
    void leaderThatIsAloneInItsIsrAcknowledgesNothing() {
        StoryPartition orders = create(Map.of(), a, b, c);
        cut(a, b);
        cut(a, c);
        var shipped = orders.beginProduce(ALL, "shipped");
        orders.awaitIsr(a);
        simulation.runFor(5000);
        assertThat(shipped).isNotDone();

        a.machine().kill();
        cluster.runUntil("the next leader takes the record", shipped::isDone);
        assertThat(orders.consume()).containsExactly("paid", "shipped");
    }

    @Test
    void followerThatRestartsBeforeItHearsOfACommitKeepsTheRecord() {
        StoryPartition orders = create(NEEDS_BOTH, a, b);
        assertThat(orders.highWatermarkOn(b)).isZero();
        cut(a, b);
        b.machine().kill();
        b.start();
        cluster.runUntil("the follower is back", b::isReady);

        a.machine().kill();
        orders.awaitLeader(b);
        assertThat(orders.logOn(b)).containsExactly("paid");
    }

    /** Each bit says whether one of four leaders in a row takes a record that the other never sees. */
    @ParameterizedTest
    @ValueSource(ints = {0b0001, 0b0011, 0b0101, 0b0110, 0b0111, 0b1011, 0b1101, 0b1111})
    void logsAgreeAfterLeadersAlternateQuickly(int writes) {
        StoryPartition orders = create(NEEDS_BOTH, a, b);
        cut(a, b);
        for (int turn = 0; turn < 4; turn++) {
            SimulatedNode leader = turn % 2 == 0 ? a : b;
            if ((writes >> turn & 1) == 1) orders.produce(LEADER, "turn " + turn);
            leader.machine().kill();
            orders.awaitLeader(leader == a ? b : a);
            leader.start();
            cluster.runUntil("it is back", leader::isReady);
        }
        List<String> truth = orders.logOn(a);

        network.heal();
        assertAllHold(orders, truth.toArray(String[]::new));
    }

    @Test
    void longerTailOfAnOldLeaderCommitsNothingAndIsDropped() {
        StoryPartition orders = create(NEEDS_BOTH, a, b);
        cut(a, b);
        orders.produce(LEADER, "stranded");
        orders.produce(LEADER, "stranded too");
        network.cut(a.machine(), controller.machine());
        orders.awaitLeader(b);
        network.cut(a.machine(), simulation.machine("clients"));
        orders.produce(LEADER, "shipped");

        a.disk().stall(2000);
        network.heal();
        simulation.runFor(1500);
        assertThat(orders.highWatermarkOn(b)).isLessThanOrEqualTo(1);
        assertAllHold(orders, "paid", "shipped");
    }

    @Test
    void replicaThatFindsDamageWhereItMustTruncateIsCopiedAgain() {
        StoryPartition orders = create(NEEDS_BOTH, a, b);
        long strandedAt = a.replica(orders.name()).view().log().sizeBytes();
        cut(a, b);
        orders.produce(LEADER, "stranded");
        a.stop();
        orders.awaitLeader(b);
        cluster.runUntil("it has stopped", () -> !a.machine().isRunning());
        orders.produce(LEADER, "shipped");
        int magicAt = 16;
        a.disk().flipBit(a.file("orders-0/00000000000000000000.log"), strandedAt + magicAt);
        a.noteRotIn(a.file("orders-0"));

        network.heal();
        a.start();
        cluster.awaitWhole(30_000);

        assertThat(simulation.story().toString()).contains("Can't truncate orders-0");
        assertThat(orders.logOn(a)).containsExactly("paid", "shipped");
    }

    @Test
    void replicaWhoseWholeLogWasNeverCommittedEndsUpEmpty() {
        var orders = new StoryPartition(cluster, "orders", List.of(a.id(), b.id()), NEEDS_BOTH);
        cut(a, b);
        orders.produce(LEADER, "stranded");
        a.stop();
        orders.awaitLeader(b);
        cluster.runUntil("it has stopped", () -> !a.machine().isRunning());

        network.heal();
        a.start();
        assertAllHold(orders);
        assertThat(orders.logOn(a)).isEmpty();
    }

    @Test
    void starvedFollowerThatGetsABatchAndAnOrderToStartAfreshInOneTurnCutsItsLogOnce() {
        StoryPartition orders = create(Map.of(), a, b, c);
        simulation.starve(c.replica(orders.name()).worker().loop(), 5000);
        orders.produce(ALL, "packed");

        // With the batch still waiting for its worker, the follower misses a record that is then deleted.
        network.cutOneWay(c.machine(), a.machine());
        simulation.runFor(1500);
        orders.produce(ALL, "shipped");
        cluster.begin(() -> cluster.admin().deleteRecords(orders.name(), 3));
        simulation.runFor(500);
        network.heal();

        c.disk().stall(4000);
        orders.produce(ALL, "delivered");
        orders.awaitIsr(a, b, c);
        assertThat(orders.logOn(c)).containsExactly("delivered");
    }

    private StoryPartition withThirdReplicaLeftBehind() {
        StoryPartition orders = create(Map.of(), a, b, c);
        cut(a, c);
        orders.produce(ALL, "packed");
        orders.awaitIsr(a, b);
        return orders;
    }

    @Test
    void leaderWaitsForAMemberThatItProposedEvenIfTheAnswerIsLost() {
        StoryPartition orders = withThirdReplicaLeftBehind();
        network.cutOneWay(controller.machine(), a.machine());
        network.heal(a.machine(), c.machine());
        orders.awaitIsr(a, b, c);

        cut(a, c);
        var shipped = orders.beginProduce(ALL, "shipped");
        cluster.runUntil(
                "the old member has the record",
                () -> b.replica(orders.name()).view().log().endOffset() == 3);
        simulation.runFor(300);
        assertThat(orders.highWatermarkOn(a)).isEqualTo(2);

        a.machine().kill();
        cluster.runUntil("the record is acknowledged", shipped::isDone);
        assertThat(orders.consume()).containsExactly("paid", "packed", "shipped");
    }

    @Test
    void lateProposalDoesNotAdmitAReplicaThatHasSinceBeenWiped() {
        StoryPartition orders = withThirdReplicaLeftBehind();
        int partitionEpoch = orders.state().partitionEpoch();
        network.cutOneWay(a.machine(), controller.machine());
        network.heal(a.machine(), c.machine());
        simulation.runFor(100);

        cut(a, c);
        c.machine().wipeDisk();
        simulation.runFor(100);
        c.start();
        cluster.runUntil("it is active with its new disk", c::isReady);
        network.heal(a.machine(), controller.machine());
        cluster.runUntil("the proposal is judged", () -> orders.state().partitionEpoch() > partitionEpoch);
        assertThat(orders.state().isr()).containsExactly(a.id(), b.id());
    }

    @Test
    void lastReplicaStandingDoesNotLeadAfterLosingItsPageCache() {
        StoryPartition orders = create(Map.of("write.caching", "true"), a, b, c);
        c.machine().kill();
        orders.awaitIsr(a, b);
        orders.produce(ALL, "shipped");
        b.machine().kill();
        orders.awaitIsr(a);

        a.disk().setLoss(Loss.LOSE_ALL);
        a.machine().powerCut();
        a.start();
        c.start();
        simulation.runFor(10_000);
        assertThat(orders.logOn(a)).isEmpty();
        assertThat(orders.state().leader()).isEqualTo(TopicImage.NO_LEADER);

        // It too stopped uncleanly, so nobody is sure of anything, and the logs are compared.
        b.start();
        assertAllHold(orders, "paid", "shipped");
        assertThat(orders.state().leader()).isEqualTo(b.id());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void staleTailOfALaterEpochDoesNotOutrankCommittedRecords(boolean isLeaderWiped) {
        StoryPartition orders = create(Map.of("write.caching", "true"), a, b, c);
        c.stop();
        orders.awaitIsr(a, b);
        cut(a, b);
        orders.produce(LEADER, "packed");
        a.stop();
        orders.awaitLeader(b);
        orders.produce(LEADER, "stranded");
        b.stop();
        cluster.runUntil(
                "all have stopped",
                () -> cluster.brokers().stream()
                        .noneMatch(node -> node.machine().isRunning()));

        // A new leader commits its old record, and writes none in its own epoch.
        a.start();
        c.start();
        cluster.runUntil("it is committed", () -> c.isReady() && a.isReady() && orders.highWatermarkOn(a) == 2);
        orders.awaitIsr(a, c);
        a.machine().kill();
        c.machine().kill();
        if (isLeaderWiped) a.machine().wipeDisk();
        network.heal();
        b.start();
        simulation.runFor(2000);
        a.start();
        c.start();
        assertAllHold(orders, "paid", "packed");
    }

    @Test
    void acknowledgedRecordOutlivesAPowerCutOfEveryNode() {
        StoryPartition orders = create(Map.of(), a, b, c);
        cluster.nodes().forEach(node -> node.disk().setLoss(Loss.LOSE_ALL));
        cluster.nodes().forEach(node -> node.disk().setFlushLatencyUs(50_000));
        orders.produce(ALL, "shipped");

        cluster.nodes().forEach(node -> node.machine().powerCut());
        cluster.start();
        assertAllHold(orders, "paid", "shipped");
    }

    @Test
    void sendThatOutlivesATruncationDeliversNoLaterBytes() {
        StoryPartition orders = create(Map.of(), a, b, c);
        cut(a, b);
        cut(c, controller);
        c.machine().pause();
        orders.produce(LEADER, "s".repeat(900_000)); // More than a socket holds, so its send to the sleeper stalls.

        cut(a, controller);
        orders.awaitLeader(b);
        network.heal(a.machine(), b.machine());
        network.heal(a.machine(), controller.machine());
        String shipped = "x".repeat(900_000);
        orders.produce(ALL, shipped);

        c.machine().resume();
        simulation.runFor(1000);
        assertThat(orders.logOn(c)).containsExactly("paid");
        network.heal();
        assertAllHold(orders, "paid", shipped);
    }

    @Test
    void topicThatWasMadeAgainWhileAReplicaWasAwayStartsEmptyThere() {
        create(Map.of(), a, b, c);
        c.machine().kill();
        cluster.await("it is deleted", () -> cluster.admin().deleteTopic("orders"));
        var orders = new StoryPartition(cluster, "orders", List.of(a.id(), b.id(), c.id()), Map.of());
        orders.produce(ALL, "anew");

        c.start();
        assertAllHold(orders, "anew");
        assertThat(orders.logOn(c)).containsExactly("anew");
    }
}
