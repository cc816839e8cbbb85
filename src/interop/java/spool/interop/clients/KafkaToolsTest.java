package spool.interop.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.harness.Await;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.interop.Brokers;
import spool.interop.Topic;
import spool.protocol.Uuids;
import spool.record.BatchBuilder;

/** Apache Kafka's own commands, pointed at our broker and at our files. */
class KafkaToolsTest {
    private static final long START_MS = 1_700_000_000_000L;

    @Test
    void topicCommandCreatesAltersDescribesListsAndDeletes() {
        var topic = new Topic(Brokers.shared(), Topic.newName(), Uuids.ZERO);

        assertThat(topics(topic, "--create", "--partitions", "2", "--config", "retention.ms=60000"))
                .containsExactly("Created topic " + topic.name() + ".");
        topic.awaitLeader(1);
        assertThat(topics(topic, "--alter", "--partitions", "3")).isEmpty();
        topic.awaitLeader(2);

        List<String> description = topics(topic, "--describe");
        assertThat(description.get(0))
                .contains("TopicId: " + Uuids.format(topic.metadata().topicId()))
                .contains("PartitionCount: 3\tReplicationFactor: 1", "retention.ms=60000");
        assertThat(description.subList(1, description.size()))
                .hasSize(3)
                .allMatch(line -> line.matches(".*\tLeader: (\\d+)\tReplicas: \\1\tIsr: \\1\t.*"));

        assertThat(topics(topic, "--list")).containsExactly(topic.name());
        assertThat(topics(topic, "--delete")).isEmpty();
        Await.until(
                "it is gone",
                Brokers.PATIENCE,
                () -> topic.metadata().partitions().isEmpty());
    }

    private static List<String> topics(Topic topic, String... arguments) {
        return Command.kafkaTool("org.apache.kafka.tools.TopicCommand", arguments)
                .with("--bootstrap-server", topic.broker().address(), "--topic", topic.name())
                .run()
                .orThrow()
                .lines();
    }

    @Test
    void dumpLogSegmentsReadsSegmentsAndFindsNoFaultInEitherIndex() {
        try (Cluster cluster = Brokers.ofItsOwn().start()) {
            Topic topic = Topic.create(cluster.broker(), "dumped", 1, "segment.bytes=1048576", "retention.ms=-1");
            for (int i = 0; i < 500; i += 2) {
                var builder = new BatchBuilder()
                        .add(
                                START_MS + i,
                                ("key-" + i).getBytes(UTF_8),
                                "x".repeat(6000).getBytes(UTF_8))
                        .add(START_MS + i + 1, null, null);
                topic.append(0, builder.build(i % 10 == 0 ? Codec.GZIP : Codec.NONE, new Compression()));
            }
            cluster.broker().stop();

            List<String> log = dump(topic, ".log");
            assertThat(log)
                    .filteredOn(line -> line.startsWith("Log starting offset"))
                    .hasSize(2);
            assertThat(log)
                    .filteredOn(line -> line.startsWith("baseOffset"))
                    .hasSize(250)
                    .allMatch(line -> line.endsWith("isvalid: true"));
            assertThat(log).filteredOn(line -> line.startsWith("| offset: ")).hasSize(500);
            assertThat(log)
                    .anyMatch(line -> line.startsWith("| offset: 490 ") && line.contains("key: key-490 payload: xxx"));
            assertThat(dump(topic, ".index"))
                    .hasSizeGreaterThan(100)
                    .allMatch(line -> line.matches("Dumping .*|offset: \\d+ position: \\d+"));
            assertThat(dump(topic, ".timeindex"))
                    .hasSizeGreaterThan(100)
                    .allMatch(line -> line.matches("Dumping .*|timestamp: \\d+ offset: \\d+"));
        }
    }

    /** The tool checks each index entry against the segment, and reports mismatches on standard error. */
    private static List<String> dump(Topic topic, String suffix) {
        String files = Arrays.stream(topic.directory(0).toFile().listFiles())
                .map(Object::toString)
                .filter(file -> file.endsWith(suffix))
                .collect(Collectors.joining(","));
        Command.Result result = Command.kafkaTool(
                        "org.apache.kafka.tools.DumpLogSegments", "--print-data-log", "--files", files)
                .run()
                .orThrow();
        // It says this of any segment but the first, Kafka's own included.
        assertThat(result.stderr().replaceAll("Non-consecutive offsets in .*\n +-1 is followed by \\d+\n", ""))
                .isEmpty();
        return result.lines();
    }
}
