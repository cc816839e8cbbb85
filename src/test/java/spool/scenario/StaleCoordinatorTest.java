package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import spool.metadata.TopicNames;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetCommit;
import spool.protocol.OffsetFetch;
import spool.protocol.Uuids;

class StaleCoordinatorTest {
    private final SimulatedCluster cluster =
            new SimulatedCluster(1, Topology.apart(1, 3), Map.of("offsets.commit.timeout.ms", "500")).start();

    @Test
    void coordinatorThatWasReplacedUnawaresGivesNoStableOffset() {
        var offsets = new StoryPartition(cluster, TopicNames.CONSUMER_OFFSETS, List.of(2, 3, 4), Map.of());
        cluster.createTopic("orders", 1, Map.of());
        offsets.awaitLeader(cluster.node(2));
        commit(2, 10);
        assertThat(offsetIn(fetchStable(2))).isEqualTo(10);

        cluster.isolateFromPeers(cluster.node(2));
        offsets.awaitLeader(cluster.node(3));
        cluster.simulation().runFor(1000);
        commit(3, 20);

        assertThat(offsets.isLedBy(cluster.node(2))).as("in its own opinion").isTrue();
        assertThat(fetchStable(2).errorCode()).isEqualTo(ErrorCode.COORDINATOR_NOT_AVAILABLE);
        assertThat(offsetIn(fetchStable(3))).isEqualTo(20);
    }

    private void commit(int brokerId, long offset) {
        var partition = OffsetCommit.PartitionCommit.DEFAULT.withCommittedOffset(offset);
        var topic = OffsetCommit.TopicCommit.DEFAULT.withName("orders").withPartitions(List.of(partition));
        var request = OffsetCommit.Request.DEFAULT.withGroupId("shop").withTopics(List.of(topic));
        OffsetCommit.Response response = cluster.await(
                "a commit", () -> cluster.admin().calls().toBroker(brokerId, OffsetCommit.API.upTo(9), request));
        assertThat(response.topics().get(0).partitions().get(0).errorCode()).isEqualTo(ErrorCode.NONE);
    }

    private OffsetFetch.GroupResult fetchStable(int brokerId) {
        var topic = new OffsetFetch.TopicQuery("orders", Uuids.ZERO, List.of(0));
        var group = OffsetFetch.GroupQuery.DEFAULT.withGroupId("shop").withTopics(List.of(topic));
        var request = OffsetFetch.Request.DEFAULT.withGroups(List.of(group)).withRequireStable(true);
        return cluster.await(
                        "a fetch", () -> cluster.admin().calls().toBroker(brokerId, OffsetFetch.API.upTo(9), request))
                .groups()
                .get(0);
    }

    private static long offsetIn(OffsetFetch.GroupResult result) {
        return result.topics().get(0).partitions().get(0).committedOffset();
    }
}
