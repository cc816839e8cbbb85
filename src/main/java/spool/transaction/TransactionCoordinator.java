package spool.transaction;

import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.controller.ControllerClient;
import spool.controller.ProducerIds;
import spool.coordinator.Coordinator;
import spool.coordinator.InternalTopic;
import spool.coordinator.RecordFormat;
import spool.coordinator.Shard;
import spool.metadata.MetadataCache;
import spool.metadata.TopicNames;
import spool.protocol.WriteTxnMarkers;
import spool.runtime.World;

/** The coordinator whose shards are {@link TransactionShard}s, on the partitions of {@code __transaction_state}. */
public final class TransactionCoordinator extends Coordinator<TransactionKey, TransactionValue, TransactionShard> {
    private static final int COMMIT_TIMEOUT_MS = 5000;
    static final RecordFormat<TransactionKey, TransactionValue> FORMAT =
            new RecordFormat<>(TransactionKey::read, TransactionValue::read, TransactionValue::highestVersion);

    private final BrokerConfig config;
    private final ProducerIds producerIds;
    private final BrokerCalls<WriteTxnMarkers.Request, WriteTxnMarkers.Response> leaders;

    public TransactionCoordinator(
            World world,
            BrokerConfig config,
            MetadataCache metadata,
            ControllerClient controller,
            ProducerIds producerIds,
            BrokerCalls<WriteTxnMarkers.Request, WriteTxnMarkers.Response> leaders) {
        super(
                world,
                new InternalTopic(topicSpec(config), metadata, controller, world.logger()),
                FORMAT,
                COMMIT_TIMEOUT_MS);
        this.config = config;
        this.producerIds = producerIds;
        this.leaders = leaders;
    }

    @Override
    protected TransactionShard newState(Shard<TransactionKey, TransactionValue> shard) {
        return new TransactionShard(shard, config, producerIds, leaders);
    }

    private static InternalTopic.Spec topicSpec(BrokerConfig config) {
        return new InternalTopic.Spec(
                TopicNames.TRANSACTION_STATE,
                config.get(BrokerSettings.TRANSACTION_STATE_LOG_NUM_PARTITIONS),
                config.get(BrokerSettings.TRANSACTION_STATE_LOG_REPLICATION_FACTOR),
                config.get(BrokerSettings.TRANSACTION_STATE_LOG_SEGMENT_BYTES),
                config.get(BrokerSettings.TRANSACTION_STATE_LOG_MIN_ISR));
    }
}
