package spool.interop.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.harness.Ports;
import spool.harness.Product;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.RawClient;
import spool.interop.Topic;
import spool.protocol.DescribeCluster;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.Produce;

class StartAndStopTest {
    /** The JVM's code for an orderly exit on SIGTERM. */
    private static final int TERMINATED = 128 + 15;

    @Test
    void sigtermExitsCleanlyAndARestartKeepsEverything() {
        try (Cluster cluster = Brokers.ofItsOwn().start()) {
            Broker broker = cluster.broker();
            Topic kept = Topic.create(broker, "kept", 2, "max.message.bytes=1000");
            Topic deleted = Topic.create(broker, "deleted", 1);
            kept.append(0, Batches.of("flushed"));
            Topic.call(
                    broker,
                    Produce.API,
                    kept.produceRequest(1, Batches.of("only written").bytes()).withAcks(1));
            deleted.delete();
            String clusterId = clusterId(broker);

            Command.Result exit;
            try (var waiting = new RawClient(broker)) {
                waiting.send(Fetch.API, 12, kept.fetchRequest(Topic.from(0, 1)).withMaxWaitMs(300_000));
                exit = broker.stop();
            }
            broker.start();
            kept.awaitLeader(0);
            kept.awaitLeader(1);

            assertThat(exit.exitCode()).as("%s", exit).isIn(0, TERMINATED);
            assertThat(exit.stdout() + exit.stderr()).doesNotContain("Exception", "ERROR", "WARNING");
            assertThat(clusterId(broker)).isEqualTo(clusterId);
            assertThat(Batches.values(kept.batches(0))).containsExactly("flushed");
            assertThat(Batches.values(kept.batches(1))).containsExactly("only written");
            assertThat(kept.produce(0, Batches.of("x".repeat(1000))).errorCode())
                    .isEqualTo(ErrorCode.MESSAGE_TOO_LARGE);
            assertThat(kept.append(0, Batches.of("next"))).isEqualTo(1);
            assertThat(deleted.metadata().errorCode()).isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        }
    }

    private static String clusterId(Broker broker) {
        return Topic.call(broker, DescribeCluster.API, DescribeCluster.Request.DEFAULT)
                .clusterId();
    }

    @ParameterizedTest
    @CsvSource({"num.partitions, many", "num.io.threads, 0", "listeners, nonsense", "log.message.timestamp.type, Soon"})
    void badSettingIsNamed(String name, String value) {
        try (Cluster cluster = Cluster.spool().set(name, value).prepare()) {
            assertThat(refusalOf(cluster.broker())).contains(name, value);
        }
    }

    @Test
    void badOverrideIsNamed() {
        Product overridden = settings -> Product.spool().launch(settings).with("--override", "num.partitions=-3");

        try (Cluster cluster = Cluster.of(overridden).prepare()) {
            assertThat(refusalOf(cluster.broker())).contains("num.partitions", "-3");
        }
    }

    @Test
    void missingSettingsFileIsNamed() throws IOException {
        try (Cluster cluster = Cluster.spool().prepare()) {
            Files.delete(cluster.broker().settingsFile());

            assertThat(refusalOf(cluster.broker()))
                    .contains(cluster.broker().settingsFile().toString());
        }
    }

    @Test
    void busyPortIsNamed() throws IOException {
        try (Cluster cluster = Cluster.spool().prepare();
                var squatter = new ServerSocket(cluster.broker().port(), 1, InetAddress.getByName(Ports.HOST))) {
            assertThat(refusalOf(cluster.broker())).contains(":" + squatter.getLocalPort(), "in use");
        }
    }

    @Test
    void directoryThatAnotherBrokerHoldsIsNamedAndLeftToIt() {
        Topic topic = Topic.create(1);
        String directory = topic.broker().dataDirectory().toString();

        try (Cluster intruder = Cluster.spool().set("log.dirs", directory).prepare()) {
            assertThat(refusalOf(intruder.broker())).contains(directory);
        }

        assertThat(topic.append(0, Batches.of("undisturbed"))).isZero();
    }

    @Test
    void dataDirectoryThatIsAFileIsNamed() throws IOException {
        try (Cluster cluster = Cluster.spool().prepare()) {
            Path file = Files.writeString(cluster.broker().dataDirectory(), "precious");

            assertThat(refusalOf(cluster.broker())).contains(file.toString());
            assertThat(file).hasContent("precious");
        }
    }

    /** The one line that a broker prints when it will not start. */
    private static String refusalOf(Broker broker) {
        broker.launch();
        Command.Result exit = broker.process().awaitExit(Brokers.PATIENCE);
        assertThat(exit.exitCode()).as("%s", exit).isNotZero();
        assertThat(exit.stdout() + exit.stderr()).hasLineCount(1).doesNotContain("Exception");
        return exit.stdout() + exit.stderr();
    }
}
