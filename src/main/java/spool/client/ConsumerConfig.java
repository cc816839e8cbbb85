package spool.client;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import spool.config.Setting;
import spool.config.ValueType;
import spool.runtime.Refusal;

/** A consumer's settings, under Kafka's names. A bad one is a {@link Refusal}. */
public final class ConsumerConfig {
    public static final Setting<String> AUTO_OFFSET_RESET = new Setting<>(
            "auto.offset.reset", ValueType.oneOf("earliest", "latest", "none"), "latest", "Where to start.");
    public static final Setting<Integer> FETCH_MIN_BYTES =
            new Setting<>("fetch.min.bytes", ValueType.intFrom(0), "1", "What a broker waits to have.");
    public static final Setting<Integer> FETCH_MAX_WAIT_MS =
            new Setting<>("fetch.max.wait.ms", ValueType.intFrom(0), "500", "How long it waits for that.");
    public static final Setting<Integer> FETCH_MAX_BYTES =
            new Setting<>("fetch.max.bytes", ValueType.intFrom(0), "52428800", "The most for one fetch.");
    public static final Setting<Integer> PARTITION_FETCH_BYTES = new Setting<>(
            "max.partition.fetch.bytes", ValueType.intFrom(0), "1048576", "The most for one partition in a fetch.");
    public static final Setting<Integer> MAX_POLL_RECORDS =
            new Setting<>("max.poll.records", ValueType.intFrom(1), "500", "The most that a poll hands over.");
    public static final Setting<Boolean> AUTO_CREATE_TOPICS = new Setting<>(
            "allow.auto.create.topics", ValueType.BOOLEAN, "true", "Whether asking for a topic may create it.");
    public static final Setting<String> ISOLATION_LEVEL = new Setting<>(
            "isolation.level",
            ValueType.oneOf("read_uncommitted", "read_committed"),
            "read_uncommitted",
            "Which records are seen.");

    public static final List<Setting<?>> ALL = List.of(
            AUTO_OFFSET_RESET,
            FETCH_MIN_BYTES,
            FETCH_MAX_WAIT_MS,
            FETCH_MAX_BYTES,
            PARTITION_FETCH_BYTES,
            MAX_POLL_RECORDS,
            AUTO_CREATE_TOPICS,
            ISOLATION_LEVEL);

    final ClientConfig client;
    final OffsetReset reset;
    final int fetchMinBytes;
    final int fetchMaxWaitMs;
    final int fetchMaxBytes;
    final int partitionFetchBytes;
    final int maxPollRecords;
    final boolean mayCreateTopics;
    final int isolationLevel;

    public ConsumerConfig(Map<String, String> given) {
        client = new ClientConfig(given);
        reset = OffsetReset.valueOf(AUTO_OFFSET_RESET.in(given).toUpperCase(Locale.ROOT));
        fetchMinBytes = FETCH_MIN_BYTES.in(given);
        fetchMaxWaitMs = FETCH_MAX_WAIT_MS.in(given);
        fetchMaxBytes = FETCH_MAX_BYTES.in(given);
        partitionFetchBytes = PARTITION_FETCH_BYTES.in(given);
        maxPollRecords = MAX_POLL_RECORDS.in(given);
        mayCreateTopics = AUTO_CREATE_TOPICS.in(given);
        isolationLevel = ISOLATION_LEVEL.in(given).equals("read_committed") ? 1 : 0;
    }
}
