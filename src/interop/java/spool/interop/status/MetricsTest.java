package spool.interop.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import spool.harness.Checkout;
import spool.harness.Cluster;
import spool.harness.Scratch;
import spool.interop.Batches;
import spool.interop.JavaClients;
import spool.interop.Topic;

class MetricsTest {
    private static final Site SITE = Site.shared();
    private static final Admin ADMIN = JavaClients.admin(SITE.node());

    @AfterAll
    static void closeAdmin() {
        ADMIN.close();
    }

    @Test
    void requestsErrorsBytesAndFlushesAreCountedExactly() {
        try (Cluster cluster = Cluster.spool().prepare()) {
            Site site = Site.on(cluster.broker());
            cluster.start();
            Topic topic = Topic.create(cluster.broker(), "orders", 1);
            for (int i = 0; i < 5; i++) topic.append(0, Batches.of("coffee", "tea"));
            topic.fetch(Topic.from(0, 4));
            topic.fetch(Topic.from(0, 99));
            double batchBytes = Batches.of("coffee", "tea").sizeBytes();

            Map<String, Double> metrics = site.awaitListening().metrics();

            String directory = "{directory=\"" + cluster.broker().dataDirectory() + "\"";
            assertThat(metrics)
                    .containsEntry("spool_requests_total{api=\"Produce\"}", 5.0)
                    .containsEntry("spool_request_duration_seconds_bucket{api=\"Produce\",le=\"10\"}", 5.0)
                    .containsEntry("spool_request_duration_seconds_bucket{api=\"Produce\",le=\"0.000025\"}", 0.0)
                    .containsEntry("spool_requests_total{api=\"Fetch\"}", 2.0)
                    .containsEntry("spool_request_errors_total{api=\"Fetch\",error=\"OFFSET_OUT_OF_RANGE\"}", 1.0)
                    .containsEntry("spool_topic_received_records_total{topic=\"orders\"}", 10.0)
                    .containsEntry("spool_topic_received_bytes_total{topic=\"orders\"}", 5 * batchBytes)
                    .containsEntry("spool_topic_size_bytes{topic=\"orders\"}", 5 * batchBytes)
                    .containsEntry("spool_topic_sent_bytes_total{topic=\"orders\"}", 3 * batchBytes)
                    .containsEntry("spool_flush_duration_seconds_count" + directory + ",log=\"partitions\"}", 5.0)
                    .containsEntry("spool_disk_state" + directory + ",state=\"ok\"}", 1.0)
                    .containsEntry("spool_quorum_is_leader", 1.0)
                    .containsEntry("spool_ready", 1.0);
            assertThat(metrics.get("spool_disk_free_bytes" + directory + "}")).isPositive();
            assertThat(metrics.keySet())
                    .noneMatch(series -> series.startsWith("spool_request_errors_total{api=\"Produce\""));
        }
    }

    @Test
    void lagFollowsCommitsAndRetentionAndGoesWithItsTopicOrGroup() throws Exception {
        for (String topic : List.of("kept", "doomed")) {
            Orders.create(ADMIN, topic, 2);
            Orders.write(SITE.node(), topic, 0);
            Orders.write(SITE.node(), topic, 1);
        }
        Orders.commit(ADMIN, "billing", "kept", 3, 8);
        Orders.commit(ADMIN, "billing", "doomed", 10, 500);
        Orders.commit(ADMIN, "retired", "kept", 0, 0);
        String seconds = Orders.series("lag_seconds", "billing", "kept");
        Map<String, Double> metrics = SITE.awaitMetric(Orders.series("lag_records", "retired", "kept"), 20);
        Orders.assertIsHours(metrics.get(seconds), 7);
        assertThat(metrics)
                .containsEntry(Orders.series("lag_records", "billing", "kept"), 9.0)
                .containsEntry(Orders.series("lag_records", "billing", "doomed"), 0.0)
                .containsEntry(Orders.series("lag_seconds", "billing", "doomed"), 0.0);

        ADMIN.deleteRecords(Map.of(new TopicPartition("kept", 0), RecordsToDelete.beforeOffset(6)))
                .all()
                .get();
        ADMIN.deleteTopics(List.of("doomed")).all().get();
        ADMIN.deleteConsumerGroups(List.of("retired")).all().get();
        metrics = Site.await(
                "the oldest record is a newer one",
                SITE::metrics,
                all -> all.getOrDefault(seconds, Double.NaN) < 5 * 3600
                        && !all.toString().contains("retired"));
        Orders.assertIsHours(metrics.get(seconds), 4);
        assertThat(metrics.toString()).doesNotContain("doomed");
    }

    @Test
    void transactionIsSeenWhileOpenAndItsMarkerIsNoLag() throws Exception {
        Orders.create(ADMIN, "ledger", 1);
        try (var producer = JavaClients.producer(SITE.node(), "transactional.id=clerk")) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>("ledger", "paid")).get();
            assertThat(SITE.awaitMetric("spool_open_transactions", 1).get("spool_oldest_open_transaction_seconds"))
                    .isStrictlyBetween(0.0, 60.0);
            producer.commitTransaction();
        }
        Orders.commit(ADMIN, "auditors", "ledger", 1);
        SITE.awaitMetric(Orders.series("lag_records", "auditors", "ledger"), 1);
        assertThat(SITE.awaitMetric("spool_open_transactions", 0))
                .containsEntry("spool_oldest_open_transaction_seconds", 0.0)
                .containsEntry(Orders.series("lag_seconds", "auditors", "ledger"), 0.0);
    }

    @Test
    void shareGroupLagsByWhatItHasNotAcknowledged() throws Exception {
        Orders.create(ADMIN, "jobs", 1);
        Orders.write(SITE.node(), "jobs", 0);
        var fromStart =
                new AlterConfigOp(new ConfigEntry("share.auto.offset.reset", "earliest"), AlterConfigOp.OpType.SET);
        ADMIN.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, "crew"), List.of(fromStart)))
                .all()
                .get();
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                SITE.node().address(),
                "group.id",
                "crew",
                "share.acknowledgement.mode",
                "explicit",
                "fetch.max.wait.ms",
                "20");
        try (var consumer = new KafkaShareConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of("jobs"));
            for (var job : Site.await(
                    "it has the jobs", () -> consumer.poll(Duration.ofMillis(50)), jobs -> !jobs.isEmpty())) {
                consumer.acknowledge(
                        job, job.offset() == 2 || job.offset() == 7 ? AcknowledgeType.RELEASE : AcknowledgeType.ACCEPT);
            }
            consumer.commitSync();

            Map<String, Double> metrics = SITE.awaitMetric(Orders.series("lag_records", "crew", "jobs"), 2);
            Orders.assertIsHours(metrics.get(Orders.series("lag_seconds", "crew", "jobs")), 8);
            assertThat(metrics).containsEntry("spool_group_members{group=\"crew\",type=\"share\"}", 1.0);
            assertThat(SITE.json("/group.json", "crew")
                            .at("/members/0/assigned/0/topic")
                            .asText())
                    .isEqualTo("jobs");
        }
    }

    @Test
    void streamsGroupShowsThePartitionsThatItsTasksRead() throws Exception {
        Orders.create(ADMIN, "words", 2);
        Orders.write(SITE.node(), "words", 1);
        var builder = new StreamsBuilder();
        builder.stream("words", Consumed.with(Serdes.String(), Serdes.String())).foreach((key, value) -> {});
        var settings = new Properties();
        settings.putAll(Map.of(
                "bootstrap.servers",
                SITE.node().address(),
                "application.id",
                "reader",
                "group.protocol",
                "streams",
                "commit.interval.ms",
                "50",
                "fetch.max.wait.ms",
                "20",
                "state.dir",
                Scratch.newDirectory("streams").toString()));
        try (var streams = new KafkaStreams(builder.build(), settings)) {
            streams.start();

            assertThat(SITE.awaitMetric(Orders.series("lag_records", "reader", "words"), 0))
                    .containsEntry("spool_group_members{group=\"reader\",type=\"streams\"}", 1.0);
            assertThat(SITE.json("/group.json", "reader").at("/members/0/assigned"))
                    .hasToString("[{\"topic\":\"words\",\"partitions\":[0,1]}]");
        }
    }

    @Test
    void promtoolPassesWhateverAGroupIsCalledAndEveryMetricIsDocumented() throws Exception {
        Orders.create(ADMIN, "quoted", 1);
        Orders.commit(ADMIN, "a\"} 1\nb\\n é😀", "quoted", 0);
        SITE.awaitMetric(Orders.series("lag_records", "a\\\"} 1\\nb\\\\n é😀", "quoted"), 0);

        SITE.assertPromtoolPasses();
        String manual = Files.readString(Checkout.root().resolve("docs/operations.md"));
        List<String> served = names("(?m)^# TYPE (\\w+)", SITE.found("/metrics"));
        assertThat(names("(?m)^\\| `((?:spool|process)_\\w+)` \\|", manual))
                .containsExactlyInAnyOrderElementsOf(served);
    }

    private static List<String> names(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
