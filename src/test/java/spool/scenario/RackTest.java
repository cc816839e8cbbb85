package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.scenario.StoryPartition.ALL;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import spool.metadata.MetadataRecord.PartitionState;
import spool.protocol.TopicPartition;

/** Six brokers, two to a rack. */
class RackTest {
    private final SimulatedCluster cluster = new SimulatedCluster(1, Topology.apart(1, 6), Map.of());

    RackTest() {
        cluster.brokers().forEach(node -> node.settings().put("broker.rack", "rack-" + rackOf(node.id())));
        cluster.start();
    }

    private static int rackOf(int brokerId) {
        return brokerId / 2;
    }

    @Test
    void replicasAreSpreadOverRacksSoThatAWholeRackCanFail() {
        cluster.createTopic("orders", 12, Map.of());
        List<PartitionState> partitions = cluster.image().topic("orders").partitions();
        assertThat(partitions)
                .allSatisfy(state ->
                        assertThat(state.replicas()).map(RackTest::rackOf).containsExactlyInAnyOrder(1, 2, 3));
        for (SimulatedNode node : cluster.brokers()) {
            assertThat(partitions)
                    .filteredOn(state -> state.leader() == node.id())
                    .hasSize(2);
        }

        cluster.node(2).machine().powerCut();
        cluster.node(3).machine().powerCut();
        var writer = new NumberedWriter(cluster, Map.of());
        partitions.forEach(state -> writer.write(new TopicPartition("orders", state.partition()), 10));
        writer.verify();
    }

    @Test
    void followerThatMayHaveReadersHearsOfACommitAtOnce() {
        var orders = new StoryPartition(cluster, "orders", List.of(2, 4, 6), Map.of());
        cluster.simulation().runFor(1100);
        orders.produce(ALL, "paid");
        cluster.simulation().runFor(20);
        assertThat(orders.highWatermarkOn(cluster.node(4))).isEqualTo(1);
    }
}
