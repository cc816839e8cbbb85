package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.junit.jupiter.api.Test;
import spool.harness.Checkout;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;
import spool.protocol.DescribeCluster;
import spool.protocol.Uuids;

/** The exercise that follows three records from a producer to a file and on to a consumer. */
class OneRecordsPathTest {
    private static final List<String> VALUES = List.of("record-1", "record-2", "record-3");

    @Test
    void threeRecordsTravelAsOneBatchOf106Bytes() throws Exception {
        Topic path = Topic.create(Brokers.shared(), "path", 1);

        var places = new ArrayList<Future<RecordMetadata>>();
        try (var producer = JavaClients.producer(path.broker(), "linger.ms=60000")) {
            long nowMs = System.currentTimeMillis(); // Times 64 ms or more apart would each take another byte.
            VALUES.forEach(value -> places.add(producer.send(new ProducerRecord<>("path", null, nowMs, null, value))));
            producer.flush();
        }

        assertThat(places).map(place -> place.get().offset()).containsExactly(0L, 1L, 2L);
        assertThat(JavaClients.readAll(path, 0)).map(record -> record.value()).isEqualTo(VALUES);
        Path segment = path.directory(0).resolve("00000000000000000000.log");
        assertThat(segment).hasSize(106);
        assertThat(path.directory(0).toFile().list())
                .containsExactlyInAnyOrder(
                        "00000000000000000000.log",
                        "00000000000000000000.index",
                        "00000000000000000000.timeindex",
                        "leader-epoch-checkpoint",
                        "partition.metadata");
        assertThat(path.directory(0).resolve("leader-epoch-checkpoint"))
                .hasContent("0\n1\n" + path.leaderEpoch() + " 0");
        assertThat(path.directory(0).resolve("partition.metadata"))
                .hasContent("version: 0\ntopic_id: " + Uuids.format(path.id()));

        List<String> dump = script("kafka-dump-log.sh", "--print-data-log", "--files", segment.toString());
        assertThat(dump)
                .filteredOn(line -> line.startsWith("baseOffset"))
                .singleElement()
                .asString()
                .startsWith("baseOffset: 0 lastOffset: 2 count: 3");
        assertThat(dump)
                .filteredOn(line -> line.startsWith("|"))
                .map(line -> line.replaceFirst(".*payload: ", ""))
                .isEqualTo(VALUES);
    }

    @Test
    void eachThreadsNameSaysWhatItIsFor() {
        Brokers.assumeSpool("Kafka's threads have other names");
        Topic.create(1).append(0, Batches.of("so that the disk has had work"));
        Path jstack = Path.of(System.getProperty("java.home"), "bin", "jstack");

        String stacks = Command.of(
                        jstack.toString(),
                        Long.toString(Brokers.shared().process().pid()))
                .run()
                .orThrow()
                .stdout();

        // The JVM's own threads are daemons, or have no number, but for the one that waits for the exit.
        List<String> names = Pattern.compile("^\"(.*)\" #\\d+ (\\[\\d+] )?prio", Pattern.MULTILINE)
                .matcher(stacks)
                .results()
                .map(thread -> thread.group(1))
                .filter(name -> !name.equals("main") && !name.equals("DestroyJavaVM"))
                .toList();
        assertThat(names)
                .hasSizeGreaterThan(2)
                .doesNotHaveDuplicates()
                .allMatch(name -> name.matches("spool-[a-z]+.*"));
        assertThat(stacks).doesNotContain("\"Thread-", "\"pool-");
    }

    @Test
    void topicsToolPrintsTheVersion() throws IOException {
        String version = Files.readString(Checkout.root().resolve("src/main/resources/spool/version.txt"));

        assertThat(script("kafka-topics.sh", "--version"))
                .singleElement()
                .asString()
                .contains(version.strip());
    }

    @Test
    void storageScriptFormatsADirectoryAndStartScriptRunsABrokerOnIt() {
        Path start = Checkout.root().resolve("scripts/kafka-server-start.sh");

        try (Cluster cluster = Cluster.of(settings -> Command.of(start.toString(), settings.toString()))
                .prepare()) {
            String id = script("kafka-storage.sh", "random-uuid").get(0);
            script(
                    "kafka-storage.sh",
                    "format",
                    "--standalone",
                    "-t",
                    id,
                    "-c",
                    cluster.broker().settingsFile().toString());
            cluster.start();
            assertThat(Topic.call(cluster.broker(), DescribeCluster.API, DescribeCluster.Request.DEFAULT)
                            .clusterId())
                    .isEqualTo(id);
            assertThat(Topic.create(cluster.broker(), "path", 1).append(0, Batches.of("record-1")))
                    .isZero();
            assertThat(cluster.broker().stop().stderr()).isEmpty();
        }
    }

    private static List<String> script(String name, String... arguments) {
        return Command.of(Checkout.root().resolve("scripts").resolve(name).toString(), arguments)
                .run()
                .orThrow()
                .lines();
    }
}
