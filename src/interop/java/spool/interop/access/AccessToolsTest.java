package spool.interop.access;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import spool.harness.Await;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.RawClient;
import spool.interop.Topic;
import spool.protocol.Metadata;
import spool.tools.Scripts;

/** {@code kafka-acls.sh} and the quotas of {@code kafka-configs.sh}, checked through Kafka's own clients. */
class AccessToolsTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Brokers.ofItsOwn()
                .set("authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer")
                .set("allow.everyone.if.no.acl.found", "true")
                .set("quota.window.num", "2")
                .start();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void aclsAreAddedListedAndRemoved() throws Exception {
        run(
                "acls",
                "--add --allow-principal User:bob --consumer --topic pay- --group pay- --resource-pattern-type"
                        + " prefixed");
        try (var admin = JavaClients.admin(cluster.broker())) {
            assertThat(admin.describeAcls(AclBindingFilter.ANY).values().get())
                    .map(acl -> acl.pattern().patternType() + " "
                            + acl.pattern().resourceType() + " " + acl.entry().operation())
                    .containsExactlyInAnyOrder("PREFIXED TOPIC READ", "PREFIXED TOPIC DESCRIBE", "PREFIXED GROUP READ");
        }
        assertThat(run("acls", "--list --topic pay-in --resource-pattern-type match"))
                .contains(
                        "(resourceType=TOPIC, name=pay-, patternType=PREFIXED)",
                        "(principal=User:bob, host=*, operation=READ, permissionType=ALLOW)")
                .doesNotContain("GROUP");

        assertThat(command("acls", "--remove --force --topic pay- --operation Read")
                        .run()
                        .stderr())
                .contains("--operation needs");
        run("acls", "--remove --force --topic pay- --resource-pattern-type prefixed");
        assertThat(run("acls", "--list")).contains("GROUP").doesNotContain("TOPIC");
    }

    @Test
    void quotaForAUserAndClientIdSlowsThatProducer() {
        String entity = "--entity-type users --entity-default --entity-type clients --entity-name slow";
        run("configs", "--alter --add-config producer_byte_rate=200000 " + entity);
        assertThat(run("configs", "--describe --entity-type users --entity-type clients"))
                .contains("Quota configs for the default user-principal, client-id 'slow' are"
                        + " producer_byte_rate=200000.0");

        Topic topic = Topic.create(cluster.broker(), Topic.newName(), 1);
        assertThat(longestThrottleMs(topic, "slow")).isPositive();
        assertThat(longestThrottleMs(topic, "other")).isZero();
        run("configs", "--alter --delete-config producer_byte_rate --user-defaults --client slow");
        assertThat(longestThrottleMs(topic, "slow")).isZero();
    }

    @Test
    void quotaOfTimeThrottlesAnyRequest() {
        run("configs", "--alter --add-config request_percentage=0.01 --client raw --user ANONYMOUS");
        try (var client = new RawClient(cluster.broker())) {
            Await.until(
                    "a request is throttled",
                    Brokers.PATIENCE,
                    () -> client.call(Metadata.API, Metadata.Request.DEFAULT).throttleTimeMs() > 0);
        } finally {
            run("configs", "--alter --delete-config request_percentage --client raw --user ANONYMOUS");
        }
    }

    private static double longestThrottleMs(Topic topic, String clientId) {
        try (var producer = JavaClients.producer(cluster.broker(), "client.id=" + clientId)) {
            for (int i = 0; i < 4; i++) producer.send(new ProducerRecord<>(topic.name(), "x".repeat(100_000)));
            producer.flush();
            return producer.metrics().values().stream()
                    .filter(metric -> metric.metricName().name().equals("produce-throttle-time-max"))
                    .mapToDouble(metric -> (Double) metric.metricValue())
                    .sum();
        }
    }

    private static String run(String tool, String arguments) {
        Command.Result result = command(tool, arguments).run();
        assertThat(result.exitCode()).as(result.toString()).isZero();
        return result.stdout();
    }

    private static Command command(String tool, String arguments) {
        return Scripts.of(tool, arguments.split(" ")).with("--bootstrap-server", cluster.bootstrap());
    }
}
