package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import spool.harness.Child;
import spool.harness.Command;
import spool.interop.Brokers;
import spool.interop.JavaGroup;
import spool.interop.RoundWriter;
import spool.tools.Scripts;

/** kcat, kafka-python and our console consumer, in groups of their own and beside Kafka's Java consumer. */
class OtherGroupClientsTest {
    private static final String PYTHON = """
        import sys
        from kafka import KafkaConsumer
        address, topic, count = sys.argv[1:]
        consumer = KafkaConsumer(
            topic, bootstrap_servers=address, group_id=topic, auto_offset_reset='earliest', max_poll_records=1,
            fetch_max_wait_ms=10, heartbeat_interval_ms=50)
        for _, got in zip(range(int(count)), consumer):
            print(got.value.decode(), flush=True)
        consumer.close()
        """;

    private static final String PYTHON_ADMIN = """
        import sys
        from kafka.admin import KafkaAdminClient
        address, group = sys.argv[1:]
        admin = KafkaAdminClient(bootstrap_servers=address)
        print((group, 'consumer') in admin.list_consumer_groups())
        print(admin.describe_consumer_groups([group])[0].state)
        print([each.offset for each in admin.list_consumer_group_offsets(group).values()])
        print(admin.delete_consumer_groups([group])[0][1].errno)
        """;

    enum Client {
        KCAT(JavaGroup.CLASSIC),
        KCAT_COOPERATIVE(JavaGroup.COOPERATIVE),
        PYTHON(JavaGroup.CLASSIC),
        OURS_CLASSIC(JavaGroup.CLASSIC),
        OURS_CONSUMER(JavaGroup.CONSUMER);

        final String javaSettings;

        Client(String javaSettings) {
            this.javaSettings = javaSettings;
        }
    }

    /** The first to join leads a classic group, so each client assigns to Java's consumer. */
    @ParameterizedTest
    @EnumSource
    void sharesATopicWithJavasConsumerAndHandsOverAtItsCommit(Client client) {
        var rounds = new RoundWriter(4);
        List<String> first = rounds.write();
        try (Child other = reading(client, rounds, 6).start();
                var group = new JavaGroup(rounds.topic())) {
            other.await(
                    "it has read a round",
                    Brokers.PATIENCE,
                    () -> other.stdout().lines().count() == 4);

            group.join(client.javaSettings);
            group.awaitShares(2);
            List<String> second = rounds.write();
            group.pollUntil("the other has had its share", () -> !other.isAlive());
            group.awaitShares(4);
            rounds.write();
            group.awaitRead(6);

            List<String> others = other.awaitExit(Brokers.PATIENCE).orThrow().lines();
            assertThat(others).hasSize(6).containsAll(first).containsAnyElementsOf(second);
            assertThat(Stream.concat(others.stream(), group.read().stream()))
                    .containsExactlyInAnyOrderElementsOf(rounds.written());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"KCAT", "PYTHON", "OURS_CLASSIC"})
    void takesItsShareFromAJavaLeaderAndResumesAtItsCommit(Client client) {
        var rounds = new RoundWriter(4);
        rounds.write();
        try (var group = new JavaGroup(rounds.topic())) {
            group.join(client.javaSettings);
            group.awaitRead(4);
            try (Child other = reading(client, rounds, 2).start()) {
                group.awaitShares(2);
                List<String> second = rounds.write();
                group.pollUntil("the other has had its share", () -> !other.isAlive());

                assertThat(other.awaitExit(Brokers.PATIENCE).orThrow().lines())
                        .hasSize(2)
                        .isSubsetOf(second);
            }
        }
    }

    @Test
    void pythonsAdminSeesAndDeletesAGroup() {
        var rounds = new RoundWriter(2);
        rounds.write();
        reading(Client.PYTHON, rounds, 2).run().orThrow();

        assertThat(python(PYTHON_ADMIN, rounds).run().orThrow().lines())
                .containsExactly("True", "Empty", "[1, 1]", "0");
    }

    /** Lag monitors read the topic itself, as this does. */
    @Test
    void kafkasFormatterReadsTheOffsetsTopic() {
        var rounds = new RoundWriter(1);
        rounds.write();
        reading(Client.KCAT, rounds, 1).run().orThrow();
        Command monitor = Command.kafkaTool("org.apache.kafka.tools.consumer.ConsoleConsumer", "--from-beginning")
                .with("--bootstrap-server", Brokers.forGroups().address(), "--topic", "__consumer_offsets")
                .with("--formatter", "org.apache.kafka.tools.consumer.OffsetsMessageFormatter");
        String key = "\"group\":\"%1$s\",\"topic\":\"%1$s\",\"partition\":0".formatted(rounds.name());

        try (Child child = monitor.start()) {
            child.await(
                    "it prints the commit",
                    Brokers.PATIENCE,
                    () -> child.stdout().contains(key));
            child.signal("TERM"); // It has a group of its own, which it should leave.
            child.awaitExit(Brokers.PATIENCE);

            assertThat(child.stdout()).containsPattern(Pattern.quote(key) + "}},\"value\":[^}]*\"offset\":1,");
        }
    }

    private static Command reading(Client client, RoundWriter rounds, int count) {
        String address = Brokers.forGroups().address();
        return switch (client) {
            case KCAT, KCAT_COOPERATIVE ->
                Command.of("kcat", "-u", "-b", address, "-c", Integer.toString(count))
                        .with(
                                "-X",
                                "partition.assignment.strategy="
                                        + (client == Client.KCAT ? "range" : "cooperative-sticky"))
                        .with(
                                "-X",
                                "auto.offset.reset=earliest",
                                "-X",
                                "heartbeat.interval.ms=50",
                                "-X",
                                "fetch.wait.max.ms=10")
                        .with("-G", rounds.name(), rounds.name());
            case PYTHON -> python(PYTHON, rounds).with(Integer.toString(count));
            case OURS_CLASSIC, OURS_CONSUMER ->
                Scripts.of("console-consumer", "--bootstrap-server", address, "--from-beginning")
                        .with(
                                "--topic",
                                rounds.name(),
                                "--group",
                                rounds.name(),
                                "--max-messages",
                                Integer.toString(count))
                        .with("--command-property", client.javaSettings);
        };
    }

    private static Command python(String script, RoundWriter rounds) {
        return Command.of("/usr/bin/python3", "-c", script, Brokers.forGroups().address(), rounds.name());
    }
}
