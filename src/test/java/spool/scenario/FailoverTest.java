package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.scenario.StoryPartition.ALL;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How long a partition is without a leader, with the default settings, whichever node it is that goes. */
class FailoverTest {
    private static final int SEEDS = 8;

    /** From the fault until another broker leads the partition, at the most. */
    private static long slowestMs(boolean leadsQuorum, Consumer<SimulatedNode> fault) {
        long slowestMs = 0;
        for (int seed = 1; seed <= SEEDS; seed++) {
            var cluster = new SimulatedCluster(seed, Topology.combined(3), Map.of()).start();
            SimulatedNode victim = cluster.node((cluster.quorumLeader().id() - (leadsQuorum ? 1 : 0)) % 3 + 1);
            SimulatedNode heir = cluster.node(victim.id() % 3 + 1);
            var orders =
                    new StoryPartition(cluster, "orders", List.of(victim.id(), heir.id(), heir.id() % 3 + 1), Map.of());
            orders.produce(ALL, "paid");
            cluster.simulation().runFor(cluster.simulation().random().nextInt(1000, 2000));

            long beganMs = cluster.simulation().nowMs();
            fault.accept(victim);
            orders.awaitLeader(heir);
            slowestMs = Math.max(slowestMs, cluster.simulation().nowMs() - beganMs);
            orders.produce(ALL, "shipped");
            assertThat(orders.logOn(heir)).containsExactly("paid", "shipped");
        }
        return slowestMs;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void killedLeaderIsReplacedInWellUnderASecond(boolean leadsQuorum) {
        assertThat(slowestMs(leadsQuorum, node -> node.machine().kill())).isLessThan(500);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void silentLeaderIsReplacedInAboutThreeSeconds(boolean leadsQuorum) {
        assertThat(slowestMs(leadsQuorum, node -> node.machine().pause())).isBetween(2500L, 3700L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void stoppingLeaderHandsOverAtOnce(boolean leadsQuorum) {
        assertThat(slowestMs(leadsQuorum, SimulatedNode::stop)).isLessThan(50);
    }

    @Test
    void partitionGoesBackToItsFirstReplica() {
        var cluster = new SimulatedCluster(1, Topology.combined(3), Map.of()).start();
        var orders = new StoryPartition(cluster, "orders", List.of(1, 2, 3), Map.of());
        cluster.node(1).machine().kill();
        orders.awaitLeader(cluster.node(2));

        cluster.node(1).start();
        cluster.simulation().runFor(11_000);
        assertThat(orders.isLedBy(cluster.node(1))).isTrue();
    }
}
