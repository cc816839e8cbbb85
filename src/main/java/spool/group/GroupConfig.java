package spool.group;

import java.util.List;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.runtime.Refusal;

/** The broker's settings for groups, parsed once. */
record GroupConfig(
        Classic classic, Modern consumer, int maxOffsetMetadataBytes, long expiryIntervalMs, BrokerConfig broker) {
    record Classic(int initialDelayMs, int minSessionTimeoutMs, int maxSessionTimeoutMs, int maxSize) {}

    /** @param assignors the first is the default */
    record Modern(int maxSize, List<String> assignors, boolean allowsUpgrade, boolean allowsDowngrade) {}

    static GroupConfig of(BrokerConfig config) {
        String migration = config.get(BrokerSettings.GROUP_CONSUMER_MIGRATION_POLICY);
        List<String> assignors = config.get(BrokerSettings.GROUP_CONSUMER_ASSIGNORS);
        if (assignors.isEmpty()) throw new Refusal("group.consumer.assignors must name at least one assignor");
        return new GroupConfig(
                new Classic(
                        config.get(BrokerSettings.GROUP_INITIAL_REBALANCE_DELAY_MS),
                        config.get(BrokerSettings.GROUP_MIN_SESSION_TIMEOUT_MS),
                        config.get(BrokerSettings.GROUP_MAX_SESSION_TIMEOUT_MS),
                        config.get(BrokerSettings.GROUP_MAX_SIZE)),
                new Modern(
                        config.get(BrokerSettings.GROUP_CONSUMER_MAX_SIZE),
                        assignors,
                        migration.equals("bidirectional") || migration.equals("upgrade"),
                        migration.equals("bidirectional") || migration.equals("downgrade")),
                config.get(BrokerSettings.OFFSET_METADATA_MAX_BYTES),
                config.get(BrokerSettings.OFFSETS_RETENTION_CHECK_INTERVAL_MS),
                config);
    }
}
