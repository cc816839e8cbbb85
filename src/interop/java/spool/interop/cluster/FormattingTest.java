package spool.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.interop.Topic;
import spool.protocol.DescribeCluster;
import spool.protocol.Uuids;
import spool.tools.Scripts;

/** Kafka's way to start a cluster, for the scripts that follow it: format, start, and add the other controllers. */
class FormattingTest {
    @Test
    void standaloneControllerFoundsAloneAndTheOthersAreAdded() {
        String clusterId =
                Scripts.of("storage", "random-uuid").run().orThrow().stdout().strip();
        try (Cluster cluster = Quorums.cluster().nodes(2).prepare()) {
            Broker founder = cluster.broker(1);
            Broker joiner = cluster.broker(2);
            String servers = founder.setting("controller.quorum.voters").replaceAll("\\d+@", "");
            for (Broker node : cluster.brokers()) {
                node.set("controller.quorum.voters", "").set("controller.quorum.bootstrap.servers", servers);
                Scripts.of(
                                "storage",
                                "format",
                                "-t",
                                clusterId,
                                "-c",
                                node.settingsFile().toString())
                        .with(node == founder ? "--standalone" : "--no-initial-controllers")
                        .run()
                        .orThrow();
            }
            founder.start();
            assertThat(Topic.call(founder, DescribeCluster.API, DescribeCluster.Request.DEFAULT)
                            .clusterId())
                    .isEqualTo(clusterId);

            joiner.start();
            Quorums.awaitCaughtUp(founder, joiner, false);
            assertThat(Quorums.voterIds(joiner)).containsExactly(1);
            Scripts.of("metadata-quorum", "--bootstrap-server", joiner.address(), "add-controller")
                    .with("--command-config", joiner.settingsFile().toString())
                    .run()
                    .orThrow();
            assertThat(Quorums.voterIds(joiner)).containsExactly(1, 2);
        }
    }

    @Test
    void dumpLogDecodesTheMetadataLogAndItsSnapshot() {
        try (Cluster cluster = Quorums.cluster()
                .set("metadata.log.max.record.bytes.between.snapshots", "1")
                .start()) {
            Topic topic = Topic.create(cluster.broker(), "orders", 1, "retention.ms=60000");
            String created = "payload: {\"type\":\"TopicCreated\",\"data\":{\"name\":\"orders\",\"topicId\":\""
                    + Uuids.format(topic.id()) + "\",\"settings\":[{\"name\":\"retention.ms\",\"value\":\"60000\"}]";
            Path data = cluster.broker().dataDirectory();
            assertThat(dump(data.resolve("__cluster_metadata-0/00000000000000000000.log")))
                    .contains(created, "{\"type\":\"LeaderElected\",\"data\":{\"leaderId\":1}}");

            Path snapshot = data.resolve("metadata.snapshot");
            Await.until("a snapshot has the topic", Quorums.PATIENCE, () -> {
                Topic.create(cluster.broker(), Topic.newName(), 1); // One that is being written holds back the next.
                return Files.exists(snapshot) && dump(snapshot).contains(created);
            });
            assertThat(dump(snapshot)).contains("\"type\":\"VoterSet\"", "\"type\":\"SnapshotEnded\"");
        }
    }

    private static String dump(Path file) {
        return Scripts.of("dump-log", "--cluster-metadata-decoder", "--files", file.toString())
                .run()
                .orThrow()
                .stdout();
    }
}
