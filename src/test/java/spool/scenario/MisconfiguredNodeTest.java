package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import spool.client.ProducerRecord;
import spool.metadata.MetadataImage;
import spool.runtime.Disk;
import spool.scenario.Topology.Roles;
import spool.simulator.Simulation;

/** Nodes that were set up by mistake. Each is told why it can't join, in terms of both sides, and nothing is lost. */
class MisconfiguredNodeTest {
    private static final String VOTERS = "controller.quorum.voters";

    private final SimulatedCluster cluster = new SimulatedCluster(5, Topology.combined(3), Map.of());
    private final Simulation simulation = cluster.simulation();

    /** Starts the node, and returns why it stopped. The cluster must be none the worse. */
    private String refusalOf(SimulatedNode stranger) {
        cluster.createTopic("ours", 1, Map.of());
        cluster.awaitWhole(1000);
        MetadataImage before = cluster.image();
        stranger.mayFail();
        stranger.start();
        simulation.runUntil("the stranger stops", 10_000, () -> stranger.failure() != null);

        simulation.runFor(10_000);
        assertThat(cluster.isWhole()).isTrue();
        assertThat(cluster.image().toRecords()).isEqualTo(before.toRecords());
        return stranger.failure().getMessage();
    }

    private static Map<Path, ByteBuffer> filesUnder(Disk disk, Path path) {
        if (!disk.isDirectory(path)) return Map.of(path, ByteBuffer.wrap(disk.readAll(path)));
        var files = new TreeMap<Path, ByteBuffer>();
        for (String name : disk.list(path)) files.putAll(filesUnder(disk, path.resolve(name)));
        return files;
    }

    @ParameterizedTest
    @EnumSource(
            value = Roles.class,
            names = {"BOTH", "BROKER"})
    void nodeOfAnotherClusterIsRefusedAndKeepsItsData(Roles roles) {
        SimulatedNode stranger = cluster.newOutsider("stranger", 9, roles);
        var mistaken = new TreeMap<>(stranger.settings());
        mistaken.put("controller.quorum.bootstrap.servers", "node-1:9093,node-2:9093,node-3:9093");
        mistaken.remove(VOTERS);
        stranger.settings().clear();
        stranger.settings()
                .putAll(Map.of("node.id", "9", "log.dirs", "/data", "listeners", "PLAINTEXT://stranger:9092"));
        stranger.start();
        cluster.await(
                "it has a record",
                () -> cluster.newProducer(Map.of("bootstrap.servers", "stranger:9092"))
                        .send(ProducerRecord.of("theirs", null, new byte[1])));
        String theirId = stranger.quorum().clusterId();
        stranger.stop();
        cluster.runUntil("it has stopped", () -> !stranger.machine().isRunning());
        Map<Path, ByteBuffer> files = filesUnder(stranger.disk().files(), stranger.file(""));

        cluster.start();
        stranger.settings().putAll(mistaken);
        assertThat(refusalOf(stranger))
                .contains(theirId, cluster.node(1).quorum().clusterId());
        assertThat(filesUnder(stranger.disk().files(), stranger.file(""))).containsAllEntriesOf(files);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void secondNodeWithAVotersIdIsRefused(int id) {
        cluster.start();
        assertThat(refusalOf(cluster.newOutsider("twin", id, Roles.BOTH)))
                .contains("node.id " + id + " is used twice", "node-" + id, "twin");
    }

    @Test
    void secondBrokerWithOneIdIsRefused() {
        cluster.addNode(Roles.BROKER);
        cluster.start();
        assertThat(refusalOf(cluster.newOutsider("twin", 4, Roles.BROKER)))
                .contains("node.id 4 is used twice", "node-4:9092", "twin:9092");
    }

    @Test
    void nodesWhoseListsDisagreeFoundNothingUntilOneIsCorrected() {
        SimulatedNode odd = cluster.node(3);
        String agreed = odd.settings().put(VOTERS, "2@node-2:9093,3@node-3:9093");
        cluster.nodes().forEach(SimulatedNode::start);
        simulation.runFor(10_000);
        assertThat(cluster.nodes()).allMatch(node -> node.quorum().endOffset() == 0);
        assertThat(simulation.story().toString())
                .contains("node 3 lists the controllers [2@node-2:9093, 3@node-3:9093], but node 2 at node-2:9093 lists"
                        + " [1@node-1:9093, 2@node-2:9093, 3@node-3:9093]");

        odd.machine().kill();
        odd.settings().put(VOTERS, agreed);
        odd.start();
        cluster.awaitWhole(5000);
    }

    @Test
    void nodeThatWaitsForPeersSaysWhichOnce() {
        cluster.node(1).start();
        cluster.node(2).start();
        simulation.runFor(10_000);
        assertThat(simulation.story().toString().lines().filter(line -> line.contains("Waiting for")))
                .hasSize(2)
                .allMatch(line -> line.contains("the controller at node-3:9093"));

        cluster.node(3).start();
        cluster.awaitWhole(2000);
    }

    @Test
    void controllerThatLedAnotherClusterBeforeThisOneCameUpIsReported() {
        SimulatedNode stranger = cluster.newOutsider("stranger", 9, Roles.BOTH);
        stranger.settings().put(VOTERS, "9@stranger:9093");
        stranger.start();
        cluster.runUntil("it has founded its own", stranger::isReady);
        stranger.machine().kill();
        stranger.settings().put(VOTERS, "1@node-1:9093,9@stranger:9093");
        stranger.start();
        cluster.runUntil("it leads again", stranger::isReady);

        cluster.start();
        simulation.runFor(6000);
        assertThat(simulation
                        .story()
                        .toString()
                        .lines()
                        .filter(line -> line.contains("Can't work with the node at node-1:9093")))
                .singleElement()
                .asString()
                .contains(
                        stranger.quorum().clusterId(), cluster.node(1).quorum().clusterId());
        assertThat(cluster.isWhole()).isTrue();
    }
}
