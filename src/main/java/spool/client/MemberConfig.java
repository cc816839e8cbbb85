package spool.client;

import java.util.List;
import java.util.Map;
import spool.config.Setting;
import spool.config.ValueType;
import spool.runtime.Refusal;

/** The settings of a consumer's part in a group, under Kafka's names. A bad one is a {@link Refusal}. */
public final class MemberConfig {
    public static final Setting<String> GROUP_ID = new Setting<>("group.id", ValueType.TEXT, "", "The group to join.");
    public static final Setting<String> PROTOCOL = new Setting<>(
            "group.protocol",
            ValueType.oneOf("classic", "consumer", "CLASSIC", "CONSUMER"),
            "classic",
            "Whether a member assigns partitions, or the coordinator does.");
    public static final Setting<String> INSTANCE_ID = new Setting<>(
            "group.instance.id", ValueType.TEXT, null, "A name under which a member keeps its place over a restart.");
    public static final Setting<String> REMOTE_ASSIGNOR = new Setting<>(
            "group.remote.assignor", ValueType.TEXT, null, "The coordinator's assignor, in the consumer protocol.");
    public static final Setting<Integer> SESSION_TIMEOUT_MS = new Setting<>(
            "session.timeout.ms", ValueType.intFrom(1), "45000", "The silence that ends a classic membership.");
    public static final Setting<Integer> HEARTBEAT_INTERVAL_MS = new Setting<>(
            "heartbeat.interval.ms", ValueType.intFrom(1), "3000", "The time between classic heartbeats.");
    public static final Setting<Integer> MAX_POLL_INTERVAL_MS = new Setting<>(
            "max.poll.interval.ms", ValueType.intFrom(1), "300000", "How long a rebalance waits for this member.");
    public static final Setting<Boolean> AUTO_COMMIT = new Setting<>(
            "enable.auto.commit", ValueType.BOOLEAN, "true", "Whether what was processed is committed unasked.");
    public static final Setting<Integer> AUTO_COMMIT_INTERVAL_MS =
            new Setting<>("auto.commit.interval.ms", ValueType.intFrom(1), "5000", "How often that happens.");

    public static final List<Setting<?>> ALL = List.of(
            GROUP_ID,
            PROTOCOL,
            INSTANCE_ID,
            REMOTE_ASSIGNOR,
            SESSION_TIMEOUT_MS,
            HEARTBEAT_INTERVAL_MS,
            MAX_POLL_INTERVAL_MS,
            AUTO_COMMIT,
            AUTO_COMMIT_INTERVAL_MS);

    final ConsumerConfig consumer;
    final ClientConfig client;
    final String groupId;
    final boolean isClassic;
    final String instanceId;
    final String remoteAssignor;
    final int sessionTimeoutMs;
    final int heartbeatIntervalMs;
    final int rebalanceTimeoutMs;
    final boolean commitsAutomatically;
    final int autoCommitIntervalMs;

    public MemberConfig(Map<String, String> given) {
        consumer = new ConsumerConfig(given);
        client = consumer.client;
        groupId = GROUP_ID.in(given);
        isClassic = PROTOCOL.in(given).equalsIgnoreCase("classic");
        instanceId = INSTANCE_ID.in(given);
        remoteAssignor = REMOTE_ASSIGNOR.in(given);
        sessionTimeoutMs = SESSION_TIMEOUT_MS.in(given);
        heartbeatIntervalMs = HEARTBEAT_INTERVAL_MS.in(given);
        rebalanceTimeoutMs = MAX_POLL_INTERVAL_MS.in(given);
        commitsAutomatically = AUTO_COMMIT.in(given);
        autoCommitIntervalMs = AUTO_COMMIT_INTERVAL_MS.in(given);
        if (groupId.isEmpty()) throw new Refusal(GROUP_ID.name() + " is empty");
        if (isClassic && heartbeatIntervalMs >= sessionTimeoutMs) {
            throw new Refusal(HEARTBEAT_INTERVAL_MS.name() + " must be less than " + SESSION_TIMEOUT_MS.name());
        }
    }
}
