package spool.interop.security;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static spool.interop.security.Secured.BROKER;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSocket;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialAlteration;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.ResourceNotFoundException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.UnacceptableCredentialException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import spool.harness.Certificate;
import spool.harness.Command;
import spool.harness.Ports;
import spool.interop.JavaClients;
import spool.interop.RawClient;
import spool.interop.security.Secured.Door;
import spool.protocol.DescribeConfigs;

class SecureClientsTest {
    @ParameterizedTest
    @CsvSource({
        "SSL,",
        "MUTUAL,",
        "SASL_PLAINTEXT,PLAIN",
        "SASL_PLAINTEXT,SCRAM-SHA-256",
        "SASL_PLAINTEXT,SCRAM-SHA-512",
        "SASL_SSL,PLAIN",
        "SASL_SSL,SCRAM-SHA-256",
        "SASL_SSL,SCRAM-SHA-512"
    })
    void javaClientAndKcatWriteAndRead(Door door, String mechanism) throws Exception {
        String topic = newTopic(door + "-" + mechanism);
        // Larger than a frame may be before the login.
        List<String> values = List.of("small", "0123456".repeat(100_000));
        assertThat(Secured.roundTrip(Secured.client(door, mechanism), topic, values))
                .isEqualTo(values);

        kcat(door, mechanism, topic, "-P").stdin("from kcat\n").run().orThrow();
        assertThat(kcat(door, mechanism, topic, "-C", "-c", "3", "-q")
                        .run()
                        .orThrow()
                        .lines())
                .containsExactly(values.get(0), values.get(1), "from kcat");
    }

    private static String newTopic(String name) throws Exception {
        try (var admin = JavaClients.admin(BROKER)) {
            admin.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
        }
        return name;
    }

    private static Command kcat(Door door, String mechanism, String topic, String... arguments) {
        Command kcat = Command.of("kcat", "-b", door.address(), "-t", topic, "-X", "security.protocol=" + door.protocol)
                .with("-X", "ssl.ca.location=" + Secured.NODE.publicPem(), "-X", "fetch.wait.max.ms=10");
        if (door == Door.MUTUAL) {
            kcat.with("-X", "ssl.key.location=" + Secured.ALICE.pem())
                    .with("-X", "ssl.certificate.location=" + Secured.ALICE.publicPem());
        }
        if (mechanism != null) {
            kcat.with("-X", "sasl.mechanism=" + mechanism, "-X", "sasl.username=" + Secured.USER)
                    .with("-X", "sasl.password=" + Secured.PASSWORD);
        }
        return kcat.with(arguments);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void recordsOfEverySizeSurviveEncryptionAndPartialWrites(String version) throws Exception {
        var random = new Random(1);
        List<String> values = IntStream.range(0, 200)
                .mapToObj(number -> (number + ",").repeat(1 + random.nextInt(1 << random.nextInt(18))))
                .toList();
        Map<String, String> settings = Secured.client(Door.SSL, null);
        settings.put("ssl.enabled.protocols", version);
        assertThat(Secured.roundTrip(settings, newTopic(version), values).equals(values))
                .isTrue();
    }

    @Test
    void producerUnderLoadRenewsItsLoginOnOneConnection() throws Exception {
        String topic = newTopic("renewing");
        try (var producer = JavaClients.producer(BROKER, Secured.pairs(Secured.client(Door.BRIEF, "SCRAM-SHA-256")))) {
            ToDoubleFunction<String> total = name -> producer.metrics().entrySet().stream()
                    .filter(metric -> metric.getKey().name().equals(name))
                    .mapToDouble(metric -> (Double) metric.getValue().metricValue())
                    .sum();
            long sent = 0;
            while (total.applyAsDouble("successful-reauthentication-total") < 2) {
                assertThat(producer.send(new ProducerRecord<>(topic, "x")).get().offset())
                        .isEqualTo(sent++);
            }
            assertThat(total.applyAsDouble("failed-reauthentication-total")).isZero();
        }
    }

    @Test
    void userLogsInFromWhenItIsAddedUntilItIsDeleted() throws Exception {
        String user = "carol=,é";
        var info = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 5000);
        List<UserScramCredentialAlteration> deletion = List.of(new UserScramCredentialDeletion(user, info.mechanism()));
        try (var admin = JavaClients.admin(BROKER)) {
            admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(user, info, "carols")))
                    .all()
                    .get();
            assertThat(admin.describeUserScramCredentials()
                            .description(user)
                            .get()
                            .credentialInfos())
                    .containsExactly(info);
            logIn("SCRAM-SHA-512", user, "carols");
            assertRefused("SCRAM-SHA-512", user, "not-carols");
            assertRefused("SCRAM-SHA-256", user, "carols");

            admin.alterUserScramCredentials(deletion).all().get();
            assertRefused("SCRAM-SHA-512", user, "carols");
            assertThatThrownBy(() ->
                            admin.alterUserScramCredentials(deletion).all().get())
                    .hasCauseInstanceOf(ResourceNotFoundException.class);
            var weak = new UserScramCredentialUpsertion(user, new ScramCredentialInfo(info.mechanism(), 10), "carols");
            assertThatThrownBy(() ->
                            admin.alterUserScramCredentials(List.of(weak)).all().get())
                    .hasCauseInstanceOf(UnacceptableCredentialException.class);
        }
    }

    private static void logIn(String mechanism, String user, String password) throws Exception {
        Map<String, String> settings = Secured.client(Door.SASL_PLAINTEXT, null);
        settings.putAll(Secured.login(mechanism, user, password));
        try (var admin = Secured.admin(settings)) {
            admin.describeCluster().clusterId().get();
        }
    }

    private static void assertRefused(String mechanism, String user, String password) {
        assertThatThrownBy(() -> logIn(mechanism, user, password))
                .hasCauseInstanceOf(SaslAuthenticationException.class)
                .hasMessageEndingWith("wrong user name or password");
    }

    @Test
    void secretsAreInNeitherTheLogNorDescribeConfigs() throws Exception {
        assertRefused("PLAIN", "typed-secret", "wrong-secret");
        Secured.awaitLogged("its login with PLAIN failed");
        var broker = new ConfigResource(ConfigResource.Type.BROKER, "1");
        try (var client = new RawClient(BROKER);
                var admin = JavaClients.admin(BROKER)) {
            ConfigEntry password = admin.describeConfigs(List.of(broker))
                    .all()
                    .get()
                    .get(broker)
                    .get("ssl.keystore.password");
            assertThat(password.isSensitive()).isTrue();
            var everything = DescribeConfigs.Request.DEFAULT
                    .withResources(
                            List.of(new DescribeConfigs.Resource(broker.type().id(), "1", null)))
                    .withIncludeSynonyms(true);
            assertThat(client.call(DescribeConfigs.API, everything).toString())
                    .contains("sasl.jaas.config")
                    .doesNotContain("-secret");
        }
        assertThat(BROKER.process().output()).doesNotContain("-secret");
    }

    @Test
    void renewedCertificateIsUsedAtOnceAndADamagedOneIsNot() throws IOException {
        assertThat(subjectShownTo(Secured.NODE)).isEqualTo("CN=node");

        Files.write(Secured.RENEWED_STORE, new byte[] {0x30});
        assertThat(subjectShownTo(Secured.NODE)).isEqualTo("CN=node");
        Secured.awaitLogged("The earlier certificates stay in use");

        Files.copy(Secured.ALICE.pkcs12(), Secured.RENEWED_STORE, REPLACE_EXISTING);
        assertThat(subjectShownTo(Secured.ALICE)).isEqualTo("CN=Alice,OU=people");
        assertThatThrownBy(() -> subjectShownTo(Secured.NODE)).isInstanceOf(SSLHandshakeException.class);
    }

    private static String subjectShownTo(Certificate trusted) throws IOException {
        try (var socket =
                (SSLSocket) trusted.clientContext().getSocketFactory().createSocket(Ports.HOST, Door.RENEWED.port)) {
            socket.startHandshake();
            return socket.getSession().getPeerPrincipal().getName();
        }
    }
}
