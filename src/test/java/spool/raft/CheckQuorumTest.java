package spool.raft;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Map;
import org.junit.jupiter.api.Test;
import spool.raft.QuorumMessage.FetchRequest;
import spool.raft.QuorumMessage.SnapshotPart;
import spool.scenario.SimulatedCluster;
import spool.scenario.SimulatedNode;
import spool.scenario.Topology;

class CheckQuorumTest {
    private static final Map<String, String> OFTEN_TRIMMED =
            Map.of("metadata.log.segment.bytes", "1024", "metadata.log.max.record.bytes.between.snapshots", "2000");

    private final SimulatedCluster cluster = new SimulatedCluster(1, Topology.combined(3), OFTEN_TRIMMED).start();

    @Test
    void voterThatIsStillFetchingASnapshotKeepsItsLeaderInOffice() {
        for (int i = 0; i < 60; i++) cluster.createTopic("topic-" + i, 1, Map.of());
        SimulatedNode leader = cluster.quorumLeader();
        Quorum quorum = leader.quorum();
        Quorum laggard = cluster.node(leader.id() % 3 + 1).quorum();
        var letter = new Post.Letter(
                quorum.clusterId(), quorum.epoch(), laggard.self(), null, FetchRequest.DEFAULT.withLastEpoch(-1));
        cluster.isolateFromPeers(leader);

        var answers = new ArrayList<QuorumMessage>();
        for (int second = 0; second < 10; second++) {
            quorum.context.loop().execute(() -> quorum.answer(letter, answers::add));
            cluster.simulation().runFor(1000);
        }
        assertThat(answers).hasSize(10).hasOnlyElementsOfType(SnapshotPart.class);
        assertThat(quorum.leader()).isEqualTo(quorum.self());

        cluster.simulation().runFor(4000);
        assertThat(quorum.leader()).isNull();
    }
}
