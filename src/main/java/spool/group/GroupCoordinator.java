package spool.group;

import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.controller.ControllerClient;
import spool.coordinator.Coordinator;
import spool.coordinator.InternalTopic;
import spool.coordinator.RecordFormat;
import spool.coordinator.Shard;
import spool.group.GroupValue.CommittedOffset;
import spool.metadata.MetadataCache;
import spool.metadata.TopicNames;
import spool.runtime.World;

/** The coordinator whose shards are {@link GroupShard}s, on the partitions of {@code __consumer_offsets}. */
public final class GroupCoordinator extends Coordinator<GroupKey, GroupValue, GroupShard> {
    private static final int OFFSET_VERSION_WITH_EXPIRY = 1;

    static final RecordFormat<GroupKey, GroupValue> FORMAT =
            new RecordFormat<>(GroupKey::read, GroupValue::read, GroupCoordinator::versionOf);

    private final GroupConfig config;

    public GroupCoordinator(World world, BrokerConfig config, MetadataCache metadata, ControllerClient controller) {
        super(
                world,
                new InternalTopic(topicSpec(config), metadata, controller, world.logger()),
                FORMAT,
                config.get(BrokerSettings.OFFSETS_COMMIT_TIMEOUT_MS));
        this.config = GroupConfig.of(config);
    }

    @Override
    protected GroupShard newState(Shard<GroupKey, GroupValue> shard) {
        return new GroupShard(shard, config);
    }

    private static InternalTopic.Spec topicSpec(BrokerConfig config) {
        return new InternalTopic.Spec(
                TopicNames.CONSUMER_OFFSETS,
                config.get(BrokerSettings.OFFSETS_TOPIC_NUM_PARTITIONS),
                config.get(BrokerSettings.OFFSETS_TOPIC_REPLICATION_FACTOR),
                config.get(BrokerSettings.OFFSETS_TOPIC_SEGMENT_BYTES));
    }

    private static int versionOf(GroupValue value) {
        boolean hasExpiry = value instanceof CommittedOffset offset && offset.expireWallMs() != TopicOffsets.NO_EXPIRY;
        return hasExpiry ? OFFSET_VERSION_WITH_EXPIRY : value.highestVersion();
    }
}
