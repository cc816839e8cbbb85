package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConfigEntry.ConfigSource;
import org.apache.kafka.clients.admin.ListConfigResourcesOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.ConfigResource.Type;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;
import spool.protocol.AlterConfigs;
import spool.protocol.ErrorCode;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;

/** Settings that Kafka's admin client changes while the broker runs. */
class SettingsTest {
    private static final ConfigResource ALL_BROKERS = new ConfigResource(Type.BROKER, "");

    private Admin admin = JavaClients.admin(Brokers.shared());

    @AfterEach
    void disconnect() {
        admin.close();
    }

    @Test
    void incrementalChangesLeaveOtherSettingsAlone() throws Exception {
        ConfigResource topic = resourceOf(Topic.create(1, "retention.ms=1000000"));

        alter(topic, OpType.SET, "segment.ms", "2000000");
        alter(topic, OpType.APPEND, "cleanup.policy", "compact");
        alter(topic, OpType.APPEND, "cleanup.policy", "compact");
        awaitValue(topic, "cleanup.policy", "delete,compact", ConfigSource.DYNAMIC_TOPIC_CONFIG);
        alter(topic, OpType.SUBTRACT, "cleanup.policy", "delete");
        alter(topic, OpType.DELETE, "segment.ms", null);

        awaitValue(topic, "segment.ms", "604800000", ConfigSource.DEFAULT_CONFIG);
        awaitValue(topic, "cleanup.policy", "compact", ConfigSource.DYNAMIC_TOPIC_CONFIG);
        awaitValue(topic, "retention.ms", "1000000", ConfigSource.DYNAMIC_TOPIC_CONFIG);
    }

    @Test
    void olderRequestReplacesEverySetting() {
        Topic topic = Topic.create(1, "retention.ms=1000000");
        var resource = new AlterConfigs.Resource(
                Type.TOPIC.id(), topic.name(), List.of(new AlterConfigs.Config("segment.ms", "2000000")));

        var response = Topic.call(topic.broker(), AlterConfigs.API, new AlterConfigs.Request(List.of(resource), false));

        assertThat(Topic.only(response.responses()).errorCode()).isEqualTo(ErrorCode.NONE);
        awaitValue(resourceOf(topic), "segment.ms", "2000000", ConfigSource.DYNAMIC_TOPIC_CONFIG);
        awaitValue(resourceOf(topic), "retention.ms", "604800000", ConfigSource.DEFAULT_CONFIG);
    }

    @Test
    void badOrOnlyValidatedChangeChangesNothing() throws Exception {
        ConfigResource topic = resourceOf(Topic.create(1));
        var good = new AlterConfigOp(new ConfigEntry("retention.ms", "5000000"), OpType.SET);
        var bad = new AlterConfigOp(new ConfigEntry("segment.ms", "never"), OpType.SET);

        assertThatThrownBy(() -> admin.incrementalAlterConfigs(Map.of(topic, List.of(good, bad)))
                        .all()
                        .get())
                .hasCauseInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("segment.ms");
        admin.incrementalAlterConfigs(Map.of(topic, List.of(good)), new AlterConfigsOptions().validateOnly(true))
                .all()
                .get();
        assertThatThrownBy(() -> alter(topic, OpType.APPEND, "retention.ms", "1"))
                .hasCauseInstanceOf(InvalidConfigurationException.class);
        assertThatThrownBy(() -> alter(new ConfigResource(Type.TOPIC, "absent"), OpType.SET, "retention.ms", "1"))
                .hasCauseInstanceOf(UnknownTopicOrPartitionException.class);

        awaitValue(topic, "retention.ms", "604800000", ConfigSource.DEFAULT_CONFIG);
    }

    @Test
    void brokerSettingThatCannotChangeIsRefusedByName() {
        Brokers.assumeSpool("Kafka takes class names and paths");
        for (String name : List.of(
                "log.dirs",
                "metric.reporters",
                "ssl.keystore.location",
                "listener.name.a.plain.sasl.jaas.config",
                "log.retention.hours")) {
            assertThatThrownBy(() -> alter(ALL_BROKERS, OpType.SET, name, "1"))
                    .hasCauseInstanceOf(InvalidConfigurationException.class)
                    .hasMessageContaining(name);
        }
        assertThatThrownBy(() -> alter(resourceOf(Brokers.shared()), OpType.SET, "min.insync.replicas", "1"))
                .hasMessageContaining("one broker");
    }

    @Test
    void groupHasSettingsBeforeItHasMembers() throws Exception {
        var group = new ConfigResource(Type.GROUP, "tuned");
        awaitValue(group, "consumer.session.timeout.ms", "45000", ConfigSource.DEFAULT_CONFIG);

        alter(group, OpType.SET, "consumer.session.timeout.ms", "50000");
        assertThatThrownBy(() -> alter(group, OpType.SET, "consumer.session.timeout.ms", "10"))
                .hasCauseInstanceOf(InvalidConfigurationException.class);

        awaitValue(group, "consumer.session.timeout.ms", "50000", ConfigSource.DYNAMIC_GROUP_CONFIG);
        assertThat(admin.listConfigResources(Set.of(Type.GROUP), new ListConfigResourcesOptions())
                        .all()
                        .get())
                .containsExactly(group);
        assertThat(admin.listConfigResources().all().get()).contains(group, resourceOf(Brokers.shared()));
    }

    @Test
    void topicBeatsBrokerBeatsClusterBeatsFileAndAllOutliveARestart() throws Exception {
        try (Cluster cluster =
                Brokers.ofItsOwn().set("message.max.bytes", "40000").start()) {
            admin.close();
            admin = JavaClients.admin(cluster.broker());
            Topic topic = Topic.create(cluster.broker(), "layered", 1);
            awaitLimit(topic, 40000, ConfigSource.STATIC_BROKER_CONFIG);
            alter(ALL_BROKERS, OpType.SET, "message.max.bytes", "30000");
            awaitLimit(topic, 30000, ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG);
            alter(resourceOf(cluster.broker()), OpType.SET, "message.max.bytes", "20000");
            awaitLimit(topic, 20000, ConfigSource.DYNAMIC_BROKER_CONFIG);
            alter(resourceOf(topic), OpType.SET, "max.message.bytes", "10000");

            cluster.broker().stop();
            cluster.broker().start();
            topic.awaitLeader(0);

            awaitLimit(topic, 10000, ConfigSource.DYNAMIC_TOPIC_CONFIG);
            alter(resourceOf(topic), OpType.DELETE, "max.message.bytes", null);
            awaitLimit(topic, 20000, ConfigSource.DYNAMIC_BROKER_CONFIG);
        }
    }

    private void awaitLimit(Topic topic, int limitBytes, ConfigSource source) {
        awaitValue(resourceOf(topic), "max.message.bytes", Integer.toString(limitBytes), source);
        assertThat(topic.produce(0, batchOf(limitBytes - 1000)).errorCode()).isEqualTo(ErrorCode.NONE);
        assertThat(topic.produce(0, batchOf(limitBytes)).errorCode()).isEqualTo(ErrorCode.MESSAGE_TOO_LARGE);
    }

    private static RecordBatch batchOf(int valueBytes) {
        return new BatchBuilder()
                .add(System.currentTimeMillis(), null, new byte[valueBytes])
                .build(Codec.NONE, new Compression());
    }

    private void alter(ConfigResource resource, OpType operation, String name, String value) throws Exception {
        var edit = new AlterConfigOp(new ConfigEntry(name, value), operation);
        admin.incrementalAlterConfigs(Map.of(resource, List.of(edit))).all().get();
    }

    /** Kafka answers a change before its brokers show it. */
    private void awaitValue(ConfigResource resource, String name, String value, ConfigSource source) {
        Await.until(name + " is " + value + " from " + source, Brokers.PATIENCE, () -> {
            ConfigEntry entry = admin.describeConfigs(List.of(resource))
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .get(resource)
                    .get(name);
            return entry.value().equals(value) && entry.source() == source;
        });
    }

    private static ConfigResource resourceOf(Topic topic) {
        return new ConfigResource(Type.TOPIC, topic.name());
    }

    private static ConfigResource resourceOf(Broker broker) {
        return new ConfigResource(Type.BROKER, Integer.toString(broker.id()));
    }
}
