package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.runtime.Address;
import spool.runtime.Refusal;

/** What a node says at its start about its security settings. */
class SecuritySettingsTest {
    private static final String SASL = "listeners=SASL_PLAINTEXT://node-1:9092&";
    private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "listeners=SSL://node-1:9092 | it needs ssl.keystore.location",
                "listeners=SSL://node-1:9092&ssl.keystore.location=/none | /none, which does not exist",
                "listeners=SSL://node-1:9092&ssl.keystore.key=hunter2 | there is no certificate in PEM",
                "listeners=SSL://node-1:9092&ssl.enabled.protocols=TLSv9 | ssl.enabled.protocols",
                "ssl.keystore.key=-----BEGIN PRIVATE KEY-----&hunter2= | is cut short",
                SASL + "sasl.enabled.mechanisms=GSSAPI | names GSSAPI, but Spool has only",
                SASL + "sasl.enabled.mechanisms=SCRAM-SHA-256,OAUTHBEARER | names OAUTHBEARER",
                SASL + "sasl.enabled.mechanisms=PLAIN | PLAIN has no users",
                SASL + "sasl.enabled.mechanisms=PLAIN&sasl.jaas.config=" + PLAIN
                        + " required user_a=\"hunter2; | must read",
                SASL
                        + "sasl.enabled.mechanisms=PLAIN&sasl.jaas.config=a.JndiLoginModule required a=hunter2; | not"
                        + " Kafka's",
                "sasl.scram.initial.users=SCRAM-SHA-256=[name=a,hunter2] | an entry may have name, password",
                "delegation.token.secret.key=hunter2 | unsafe to ignore",
                "listener.name.a.plain.sasl.server.callback.handler.class=a.B | unsafe to ignore",
                "listener.name.A.ssl.client.auth=required | must be in lower case",
                "listener.name.a.ssl.client.aut=required | did you mean ssl.client.auth?",
                "security.inter.broker.protocol=SSL | not one of [PLAINTEXT]"
            })
    void whatCannotBeHonouredStopsTheStartAndQuotesNoSecret(String settings, String reason) {
        SimulatedCluster cluster = lone(settings);
        SimulatedNode node = cluster.node(1);
        node.mayFail();
        node.start();
        cluster.runUntil("it stops", () -> node.failure() != null);
        assertThat(node.failure())
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("hunter2");
        assertThat(cluster.simulation().story().toString()).doesNotContain("hunter2");
    }

    @Test
    void openListenerBeyondLoopbackIsPointedOut() {
        String warning = "The listener PLAINTEXT on node-1:9092 has no authentication";
        assertThat(lone("num.partitions=1").start().simulation().story().toString())
                .contains(warning);
        assertThat(lone(SASL + "sasl.enabled.mechanisms=SCRAM-SHA-512")
                        .start()
                        .simulation()
                        .story()
                        .toString())
                .doesNotContain("authentication");
        assertThat(List.of("127.0.0.1", "localhost", "::1", "", "0.0.0.0", "127.example.com"))
                .filteredOn(host -> new Address(host, 1).isLoopback())
                .containsExactly("127.0.0.1", "localhost", "::1");
    }

    private static SimulatedCluster lone(String settings) {
        var cluster = new SimulatedCluster(1, Map.of());
        for (String setting : settings.split("&")) {
            String[] pair = setting.split("=", 2);
            cluster.node(1).settings().put(pair[0], pair[1]);
        }
        return cluster;
    }
}
