package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import spool.client.Admin;
import spool.client.ClientConfig;
import spool.client.UserAdmin;
import spool.protocol.TopicPartition;
import spool.raft.Quorum;
import spool.runtime.Address;
import spool.runtime.Peer;
import spool.sasl.Mechanism;
import spool.sasl.SaltedPassword;

/** Three nodes that ask for a SCRAM login on every listener. */
class ScramClusterTest {
    private static final String MECHANISM = "SCRAM-SHA-256";

    private final SimulatedCluster cluster = new SimulatedCluster(
            1,
            Topology.combined(3),
            Map.of(
                    "listener.security.protocol.map",
                    "PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:SASL_PLAINTEXT",
                    "sasl.enabled.mechanisms",
                    MECHANISM,
                    "sasl.jaas.config",
                    jaas("nodes"),
                    "sasl.scram.initial.users",
                    MECHANISM + "=[name=nodes,password=nodes-secret]," + MECHANISM
                            + "=[name=first,password=first-secret]",
                    "connections.max.reauth.ms",
                    "5000",
                    "metadata.log.max.record.bytes.between.snapshots",
                    "1024"));

    private static String jaas(String user) {
        return "org.apache.kafka.common.security.scram.ScramLoginModule required username=" + user + " password='"
                + user + "-secret';";
    }

    private static Map<String, String> as(String user) {
        return Map.of(
                "security.protocol", "SASL_PLAINTEXT", "sasl.mechanism", MECHANISM, "sasl.jaas.config", jaas(user));
    }

    private Admin admin(Map<String, String> settings) {
        return new Admin(cluster.clientLoop(), new ClientConfig(cluster.clientSettings(settings)));
    }

    private void createTopic(Admin admin, String name) {
        cluster.await("the topic is created", () -> admin.createTopic(name, 1, Admin.BROKER_DEFAULT, Map.of()));
    }

    @Test
    void usersOutlastASnapshotAndAPowerCutAndADeletedOneStaysDeleted() {
        cluster.start();
        Admin first = admin(as("first"));
        var users = new UserAdmin(first.calls());
        SaltedPassword second = SaltedPassword.parse(MECHANISM + "=[password=second-secret]", "second", new Random(1))
                .get(0);
        cluster.await("a user is added", () -> users.set(second));
        cluster.await("a user is deleted", () -> users.delete("first", Mechanism.SCRAM_SHA_256));
        Admin admin = admin(as("second"));
        for (int i = 0; i < 20; i++) createTopic(admin, "filler" + i);
        cluster.runUntil(
                "each node has a snapshot",
                () -> cluster.nodes().stream()
                        .allMatch(node -> Quorum.hasSnapshot(node.disk().files(), node.file(""))));

        cluster.nodes().forEach(node -> node.machine().powerCut());
        cluster.start();

        createTopic(admin(as("second")), "after");
        assertThat(cluster.image().users().names()).containsExactly("nodes", "second");
        assertThatThrownBy(() -> createTopic(admin(as("first")), "never"))
                .hasMessageContaining("wrong user name or password");
    }

    @Test
    void nodesAndClientsRenewTheirLoginsWithoutLosingAConnection() {
        cluster.start();
        createTopic(admin(as("first")), "orders");
        var writer = new NumberedWriter(cluster, as("first"));
        for (int i = 0; i < 80; i++) {
            writer.write(new TopicPartition("orders", 0), 10);
            cluster.simulation().runFor(200);
        }
        assertThat(writer.isAllAnswered()).isTrue();
        int leader = cluster.stateOf(new TopicPartition("orders", 0)).leader();
        assertThat(cluster.node(leader)
                        .replica(new TopicPartition("orders", 0))
                        .view()
                        .highWatermark())
                .isEqualTo(80);
        assertThat(cluster.simulation().story().toString()).doesNotContain("WARNING");
    }

    @Test
    void wipedNodeLogsInAndTakesItsPlaceAgain() {
        cluster.start();
        cluster.node(2).machine().powerCut();
        cluster.node(2).machine().wipeDisk();
        cluster.node(2).start();
        cluster.awaitWhole(60_000);
        assertThat(cluster.node(2).image().users().names()).containsExactly("first", "nodes");
    }

    @Test
    void nodeWithTheWrongPasswordStaysOutAndSaysWhy() {
        cluster.start();
        SimulatedNode stranger = cluster.newOutsider("stranger", 9, Topology.Roles.BROKER);
        stranger.settings().put("sasl.jaas.config", jaas("stranger"));
        stranger.start();
        cluster.simulation().runFor(1000);
        assertThat(stranger.isReady()).isFalse();
        assertThat(cluster.simulation().story().toString())
                .containsOnlyOnce("Can't talk to node-1:9093: the login with SCRAM-SHA-256 failed");
    }

    @Test
    void callerWithNoLoginIsToldSoAndASilentOneIsDropped() {
        cluster.start();
        Peer silent = Peer.connecting(cluster.clientLoop(), new Address("node-1", SimulatedNode.CLIENT_PORT));
        assertThatThrownBy(() -> createTopic(admin(Map.of("default.api.timeout.ms", "1000")), "never"))
                .hasMessageContaining("if its listener requires a login");
        assertThat(silent.hasEnded()).isFalse();
        cluster.simulation().runFor(30_000);
        assertThat(silent.hasEnded()).isTrue();
    }
}
