package spool.interop.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.harness.Product;
import spool.interop.Brokers;

class SecureClusterTest {
    private static final String MECHANISM = "SCRAM-SHA-512";

    @Test
    void threeNodesWithTlsScramAndAclsOnEveryListenerOutliveOneOfThem() throws Exception {
        Map<String, String> login = Secured.login(MECHANISM, "nodes", "nodes-secret");
        Cluster.Builder plan = Cluster.of(Product.spool("-XX:TieredStopAtLevel=1"))
                .nodes(3)
                .set("listener.security.protocol.map", "PLAINTEXT:SASL_SSL,CONTROLLER:SASL_SSL")
                .set("listener.name.controller.ssl.client.auth", "required")
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("super.users", "User:nodes")
                .set("sasl.enabled.mechanisms", MECHANISM)
                .set("sasl.jaas.config", login.get("sasl.jaas.config"))
                .set("sasl.scram.initial.users", MECHANISM + "=[name=nodes,password=nodes-secret]");
        Secured.NODE.shown().forEach(plan::set);
        Secured.NODE.trusted().forEach(plan::set);
        try (Cluster cluster = plan.prepare()) {
            cluster.brokers().forEach(Broker::launch);
            for (Broker node : cluster.brokers()) {
                node.process()
                        .await(
                                "it is ready",
                                Brokers.PATIENCE,
                                () -> node.process().output().contains("is ready"));
            }
            Map<String, String> client = Secured.client(Secured.Door.SASL_SSL, null);
            client.putAll(login);
            client.put("bootstrap.servers", cluster.bootstrap());

            try (var admin = Secured.admin(client)) {
                admin.createTopics(List.of(new NewTopic("orders", Map.of(0, List.of(1, 2, 3)))))
                        .all()
                        .get();
                var credential = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
                admin.alterUserScramCredentials(
                                List.of(new UserScramCredentialUpsertion("alice", credential, "alice-secret")))
                        .all()
                        .get();
                admin.createAcls(List.of(new AclBinding(
                                new ResourcePattern(ResourceType.TOPIC, "orders", PatternType.LITERAL),
                                new AccessControlEntry("User:alice", "*", AclOperation.ALL, AclPermissionType.ALLOW))))
                        .all()
                        .get();
            }
            client.putAll(Secured.login(MECHANISM, "alice", "alice-secret"));
            for (Broker node : cluster.brokers()) {
                var throughOne = new HashMap<>(client);
                throughOne.put("bootstrap.servers", node.address());
                Await.until(
                        "node " + node.id() + " knows Alice and her rights",
                        Brokers.PATIENCE,
                        () -> Secured.tool("topics", throughOne, "--list")
                                .run()
                                .lines()
                                .contains("orders"));
            }
            try (var admin = Secured.admin(client)) {
                assertThatThrownBy(() -> admin.createTopics(List.of(new NewTopic("payroll", 1, (short) 3)))
                                .all()
                                .get())
                        .hasCauseInstanceOf(TopicAuthorizationException.class);
            }
            List<String> values = List.of("paid", "x".repeat(900_000));
            assertThat(Secured.roundTrip(client, "orders", values)).isEqualTo(values);

            cluster.broker(1).kill();
            Secured.tool("console-producer", client, "--topic", "orders")
                    .stdin("shipped\n")
                    .run()
                    .orThrow();
            assertThat(Secured.tool("console-consumer", client, "--topic", "orders", "--partition", "0")
                            .with("--offset", "earliest", "--max-messages", "3")
                            .run()
                            .orThrow()
                            .lines())
                    .containsExactly(values.get(0), values.get(1), "shipped");
        }
    }
}
