package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConfigEntry.ConfigSource;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.storage.internals.log.LogConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import spool.harness.Await;
import spool.harness.Broker;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;
import spool.protocol.Uuids;

class AdminTest {
    private final Broker broker = Brokers.shared();
    private final Admin admin = JavaClients.admin(broker);

    @AfterEach
    void disconnect() {
        admin.close();
    }

    @Test
    void clusterHasAnIdAndAControllerThatClientsCanReach() throws Exception {
        var cluster = admin.describeCluster();

        Node node = cluster.controller().get();
        assertThat(node.host() + ":" + node.port()).isEqualTo(broker.address());
        assertThat(cluster.nodes().get()).containsExactly(node);
        assertThat(cluster.clusterId().get()).hasSize(22);
    }

    @Test
    void topicIsCreatedListedGrownDescribedAndDeleted() throws Exception {
        String name = Topic.newName();
        CreateTopicsResult created =
                admin.createTopics(List.of(new NewTopic(name, Optional.empty(), Optional.empty())));
        var ids = TopicCollection.ofTopicIds(List.of(created.topicId(name).get()));
        assertThat(created.numPartitions(name).get()).isEqualTo(1);
        assertThat(created.replicationFactor(name).get()).isEqualTo(1);

        admin.createPartitions(Map.of(name, NewPartitions.increaseTo(3))).all().get();
        new Topic(broker, name, Uuids.ZERO).awaitLeader(2);

        assertThat(admin.listTopics().names().get()).contains(name);
        TopicDescription byName =
                admin.describeTopics(List.of(name)).allTopicNames().get().get(name);
        assertThat(byName.partitions()).hasSize(3).allMatch(each -> each.isr().equals(List.of(each.leader())));
        assertThat(admin.describeTopics(ids)
                        .allTopicIds()
                        .get()
                        .get(byName.topicId())
                        .name())
                .isEqualTo(name);

        admin.deleteTopics(ids).all().get();
        Await.until(
                "it is unknown",
                Brokers.PATIENCE,
                () -> outcome(admin.describeTopics(List.of(name)).allTopicNames())
                        == Errors.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void eachTopicOfARequestGetsItsOwnOutcome() {
        Topic existing = Topic.create(1);
        var expected = new LinkedHashMap<NewTopic, Errors>();
        expected.put(plain(Topic.newName()), Errors.NONE);
        expected.put(plain(existing.name()), Errors.TOPIC_ALREADY_EXISTS);
        for (String name : List.of("a/b", "..", "주문", "x".repeat(250))) {
            expected.put(plain(name), Errors.INVALID_TOPIC_EXCEPTION);
        }
        expected.put(new NewTopic(Topic.newName(), 0, (short) 1), Errors.INVALID_PARTITIONS);
        expected.put(new NewTopic(Topic.newName(), 1, (short) 0), Errors.INVALID_REPLICATION_FACTOR);
        expected.put(new NewTopic(Topic.newName(), 1, (short) 2), Errors.INVALID_REPLICATION_FACTOR);
        expected.put(new NewTopic(Topic.newName(), Map.of(0, List.of(99))), Errors.INVALID_REPLICA_ASSIGNMENT);
        expected.put(plain(Topic.newName()).configs(Map.of("retention.mss", "1")), Errors.INVALID_CONFIG);
        expected.put(plain(Topic.newName()).configs(Map.of("retention.ms", "soon")), Errors.INVALID_CONFIG);

        Map<String, KafkaFuture<Void>> results =
                admin.createTopics(expected.keySet()).values();

        expected.forEach((topic, error) ->
                assertThat(outcome(results.get(topic.name()))).as("%s", topic).isEqualTo(error));
    }

    @Test
    void longestLegalNameCanBeUsedAndDeleted() {
        Topic topic = Topic.create(broker, "n".repeat(249), 1);

        assertThat(topic.append(0, Batches.of("a"))).isZero();
        topic.delete();

        Await.until("its directory is gone", Brokers.PATIENCE, () -> !Files.exists(topic.directory(0)));
    }

    @Test
    void validationAloneCreatesNothing() {
        String name = Topic.newName();

        var validated = admin.createTopics(List.of(plain(name)), new CreateTopicsOptions().validateOnly(true));

        assertThat(outcome(validated.all())).isEqualTo(Errors.NONE);
        assertThat(outcome(admin.deleteTopics(List.of(name)).all())).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void partitionsCannotShrinkOrStayAsTheyAre() {
        Topic topic = Topic.create(3);

        for (int count : new int[] {2, 3}) {
            assertThat(outcome(admin.createPartitions(Map.of(topic.name(), NewPartitions.increaseTo(count)))
                            .all()))
                    .isEqualTo(Errors.INVALID_PARTITIONS);
        }
    }

    @Test
    void everyTopicSettingOfKafkasIsDescribedWithItsSourceAndAcceptedBack() throws Exception {
        Topic topic = Topic.create(1, "retention.ms=3600000");

        Config config = describe(ConfigResource.Type.TOPIC, topic.name());

        assertThat(config.entries()).map(ConfigEntry::name).containsAll(LogConfig.nonInternalConfigNames());
        assertThat(config.get("retention.ms").value()).isEqualTo("3600000");
        assertThat(config.get("retention.ms").source()).isEqualTo(ConfigSource.DYNAMIC_TOPIC_CONFIG);
        assertThat(config.get("cleanup.policy").value()).isEqualTo("delete");
        assertThat(config.get("cleanup.policy").source()).isEqualTo(ConfigSource.DEFAULT_CONFIG);
        Map<String, String> all =
                config.entries().stream().collect(Collectors.toMap(ConfigEntry::name, ConfigEntry::value));
        admin.createTopics(List.of(plain(Topic.newName()).configs(all))).all().get();
    }

    @Test
    void brokerDescribesItsOwnSettings() throws Exception {
        String id = admin.describeCluster().controller().get().idString();

        ConfigEntry directories = describe(ConfigResource.Type.BROKER, id).get("log.dirs");

        assertThat(directories.value()).isEqualTo(broker.dataDirectory().toString());
        assertThat(directories.source()).isEqualTo(ConfigSource.STATIC_BROKER_CONFIG);
    }

    private Config describe(ConfigResource.Type type, String name) throws Exception {
        var resource = new ConfigResource(type, name);
        return admin.describeConfigs(List.of(resource)).all().get().get(resource);
    }

    private static NewTopic plain(String name) {
        return new NewTopic(name, 1, (short) 1);
    }

    private static Errors outcome(KafkaFuture<?> result) {
        return result.toCompletionStage()
                .handle((value, failure) -> failure == null ? Errors.NONE : Errors.forException(failure))
                .toCompletableFuture()
                .join();
    }
}
