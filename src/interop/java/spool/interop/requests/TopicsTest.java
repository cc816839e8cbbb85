package spool.interop.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.Topic.from;
import static spool.interop.Topic.only;

import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import spool.harness.Await;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.Topic;
import spool.protocol.CreatePartitions;
import spool.protocol.CreateTopics;
import spool.protocol.DeleteTopics;
import spool.protocol.DescribeConfigs;
import spool.protocol.DescribeTopicPartitions;
import spool.protocol.ErrorCode;
import spool.protocol.Metadata;
import spool.protocol.Uuids;

class TopicsTest extends SharedConnection {
    @Test
    void metadataDescribesTheBrokerAndATopicAtEveryVersion() {
        Topic topic = Topic.create(2);
        for (int version : versionsOf(Metadata.API)) {
            Metadata.Response response = client.call(Metadata.API, version, topic.metadataRequest());

            Metadata.Broker broker = only(response.brokers());
            assertThat(broker.host() + ":" + broker.port())
                    .isEqualTo(topic.broker().address());
            if (version >= 1) assertThat(response.controllerId()).isEqualTo(broker.nodeId());
            if (version >= 2) assertThat(response.clusterId()).hasSize(22);
            if (version >= 10) assertThat(only(response.topics()).topicId()).isEqualTo(topic.id());
            assertThat(only(response.topics()).partitions()).hasSize(2).allSatisfy(partition -> {
                assertThat(partition.leaderId()).isEqualTo(broker.nodeId());
                assertThat(partition.replicaNodes()).containsExactly(broker.nodeId());
                assertThat(partition.isrNodes()).containsExactly(broker.nodeId());
            });
        }
    }

    @Test
    void emptyListMeansEveryTopicInVersionZeroAndNoneAfterIt() {
        Topic topic = Topic.create(1);

        assertThat(topicNames(0, List.of())).contains(topic.name());
        assertThat(topicNames(1, List.of())).isEmpty();
        assertThat(topicNames(1, null)).contains(topic.name());
    }

    @Test
    void topicIsFoundByItsIdAlone() {
        Topic topic = Topic.create(1);
        var stranger = new Metadata.TopicQuery(new UUID(7, 7), null);

        assertThat(topicNames(12, List.of(stranger.withTopicId(topic.id())))).containsExactly(topic.name());
        assertThat(client.call(Metadata.API, Metadata.Request.DEFAULT.withTopics(List.of(stranger)))
                        .topics())
                .map(Metadata.TopicResult::errorCode)
                .containsExactly(ErrorCode.UNKNOWN_TOPIC_ID);
    }

    @Test
    void metadataCreatesATopicOnlyIfAllowedTo() {
        var unwanted = new Topic(Brokers.shared(), Topic.newName(), Uuids.ZERO);
        var wanted = new Topic(Brokers.shared(), Topic.newName(), Uuids.ZERO);
        var illegal = new Topic(Brokers.shared(), "../up", Uuids.ZERO);

        assertThat(unwanted.metadata().errorCode()).isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
        client.call(Metadata.API, wanted.metadataRequest().withAllowAutoTopicCreation(true));
        var refusal = client.call(Metadata.API, illegal.metadataRequest().withAllowAutoTopicCreation(true));

        wanted.awaitLeader(0);
        assertThat(topicNames(1, null)).contains(wanted.name()).doesNotContain(unwanted.name(), illegal.name());
        assertThat(only(refusal.topics()).errorCode()).isEqualTo(ErrorCode.INVALID_TOPIC_EXCEPTION);
    }

    @Test
    void topicsAreCreatedGrownAndDeletedAtEveryVersion() {
        int[] grow = versionsOf(CreatePartitions.API);
        int[] delete = versionsOf(DeleteTopics.API);
        int turn = 0;
        for (int version : versionsOf(CreateTopics.API)) {
            String name = Topic.newName();
            var creation = new CreateTopics.Request(
                    List.of(new CreateTopics.NewTopic(name, 1, 1, List.of(), List.of())), 30_000, false);
            var growth =
                    new CreatePartitions.Request(List.of(new CreatePartitions.Growth(name, 2, null)), 30_000, false);
            var deletion = new DeleteTopics.Request(
                    List.of(DeleteTopics.Target.DEFAULT.withName(name)), List.of(name), 30_000);

            var created = only(client.call(CreateTopics.API, version, creation).topics());
            var grown = only(client.call(CreatePartitions.API, grow[turn % grow.length], growth)
                    .results());
            var deleted = only(client.call(DeleteTopics.API, delete[turn++ % delete.length], deletion)
                    .responses());

            assertThat(List.of(created.name(), grown.name(), deleted.name())).containsOnly(name);
            assertThat(List.of(created.errorCode(), grown.errorCode(), deleted.errorCode()))
                    .containsOnly(ErrorCode.NONE);
        }
    }

    @Test
    void settingsAreDescribedAtEveryVersion() {
        Topic topic = Topic.create(1, "retention.ms=3600000");
        var resource = new DescribeConfigs.Resource(2, topic.name(), List.of("retention.ms", "cleanup.policy"));

        for (int version : versionsOf(DescribeConfigs.API)) {
            var request = DescribeConfigs.Request.DEFAULT.withResources(List.of(resource));
            assertThat(only(client.call(DescribeConfigs.API, version, request).results())
                            .configs())
                    .map(config -> config.name() + "=" + config.value() + (isDefault(config) ? " by default" : ""))
                    .containsExactlyInAnyOrder("retention.ms=3600000", "cleanup.policy=delete by default");
        }
    }

    private static boolean isDefault(DescribeConfigs.ConfigResult config) {
        return config.isDefault() || config.configSource() == 5;
    }

    @Test
    void partitionsAreDescribedAPageAtATime() {
        Topic topic = Topic.create(5);
        var request = new DescribeTopicPartitions.Request(
                List.of(new DescribeTopicPartitions.TopicQuery(topic.name())), 3, null);

        var first = client.call(DescribeTopicPartitions.API, request);
        var second = client.call(DescribeTopicPartitions.API, request.withCursor(first.nextCursor()));

        assertThat(only(first.topics()).partitions())
                .map(each -> each.partitionIndex())
                .containsExactly(0, 1, 2);
        assertThat(only(second.topics()).partitions())
                .map(each -> each.partitionIndex())
                .containsExactly(3, 4);
        assertThat(second.nextCursor()).isNull();
    }

    @Test
    void topicMadeAgainUnderItsOldNameIsAnotherTopic() {
        Topic old = Topic.create(1);
        old.append(0, Batches.of("old"));
        int oldEpoch = old.leaderEpoch();

        old.delete();
        Await.until("its directory is gone", Brokers.PATIENCE, () -> !Files.exists(old.directory(0)));
        Topic fresh = Topic.create(old.broker(), old.name(), 1);

        assertThat(fresh.id()).isNotEqualTo(old.id());
        assertThat(old.produce(0, Batches.of("stale")).errorCode()).isEqualTo(ErrorCode.UNKNOWN_TOPIC_ID);
        assertThat(old.fetch(from(0, 0)).errorCode()).isEqualTo(ErrorCode.UNKNOWN_TOPIC_ID);
        assertThat(fresh.append(0, Batches.of("new"))).isZero();
        assertThat(Batches.values(fresh.batches(0))).containsExactly("new");
        Brokers.assumeSpool("Kafka starts again at epoch 0, which clients may take for stale metadata");
        assertThat(fresh.leaderEpoch()).isGreaterThan(oldEpoch);
    }

    private List<String> topicNames(int version, List<Metadata.TopicQuery> topics) {
        return client.call(Metadata.API, version, Metadata.Request.DEFAULT.withTopics(topics)).topics().stream()
                .map(Metadata.TopicResult::name)
                .toList();
    }
}
