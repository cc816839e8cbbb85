package spool.config;

import static spool.config.ValueType.BOOLEAN;
import static spool.config.ValueType.LIST;
import static spool.config.ValueType.TEXT;
import static spool.config.ValueType.intBetween;
import static spool.config.ValueType.intFrom;
import static spool.config.ValueType.listOf;
import static spool.config.ValueType.longFrom;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A node's settings. Those that are defaults for topics are declared with the topic's own, in {@link TopicSettings}.
 */
public final class BrokerSettings {
    private static final List<Setting<?>> ALL = new ArrayList<>();

    // Who this node is.

    public static final Setting<Integer> NODE_ID =
            declare("node.id", intFrom(0), "1", "This node's number in its cluster.");
    public static final Setting<Integer> BROKER_ID =
            declare("broker.id", intFrom(-1), null, "An older name for node.id.");
    public static final Setting<List<String>> PROCESS_ROLES = declare(
            "process.roles",
            listOf("broker", "controller"),
            "broker,controller",
            "A broker stores partitions and serves clients. A controller votes on the cluster's metadata.");
    public static final Setting<String> BROKER_RACK =
            declare("broker.rack", TEXT, null, "The rack or zone. A partition's replicas are spread over racks.");
    public static final Setting<List<String>> CONTROLLER_QUORUM_VOTERS = declare(
            "controller.quorum.voters",
            LIST,
            "",
            "The controllers, as id@host:port. With none listed, this node stands alone.");
    public static final Setting<List<String>> CONTROLLER_QUORUM_BOOTSTRAP_SERVERS = declare(
            "controller.quorum.bootstrap.servers",
            LIST,
            "",
            "The controllers, as host:port: another way to list them.");

    // Network.

    public static final Setting<List<String>> LISTENERS = declare(
            "listeners",
            LIST,
            "PLAINTEXT://127.0.0.1:9092",
            "Where to listen, as NAME://host:port. No host means every interface, and port 0 any free one.");
    public static final Setting<List<String>> ADVERTISED_LISTENERS = declare(
            "advertised.listeners",
            LIST,
            "",
            "The addresses that clients and peers are told to use, where they differ from listeners.");
    public static final Setting<List<String>> LISTENER_SECURITY_PROTOCOL_MAP = declare(
            "listener.security.protocol.map",
            LIST,
            "",
            "NAME:PROTOCOL for each listener that is not named after its protocol.");
    public static final Setting<List<String>> CONTROLLER_LISTENER_NAMES = declare(
            "controller.listener.names",
            LIST,
            "",
            "The listeners that carry the quorum's traffic, and serve no clients.");
    public static final Setting<String> INTER_BROKER_LISTENER_NAME = declare(
            "inter.broker.listener.name",
            TEXT,
            null,
            "The listener that brokers use among themselves. By default, the first.");
    public static final Setting<Integer> NUM_NETWORK_THREADS =
            declare("num.network.threads", intBetween(1, 1024), "1", "Reactors for each clients' listener.");
    public static final Setting<Integer> NUM_IO_THREADS = declare(
            "num.io.threads", intBetween(1, 1024), null, "Request workers. By default, one for each processor.");
    public static final Setting<Integer> SOCKET_REQUEST_MAX_BYTES = declare(
            "socket.request.max.bytes",
            intBetween(1, 1 << 30),
            "104857600",
            "The largest frame. A larger one closes its connection.");
    public static final Setting<Long> QUEUED_MAX_REQUEST_BYTES = declare(
            "queued.max.request.bytes",
            longFrom(-1),
            "67108864",
            "The budget for requests that are read but not yet written. At its limit, reading pauses. -1 lifts it.");
    public static final Setting<Integer> SOCKET_SEND_BUFFER_BYTES = declare(
            "socket.send.buffer.bytes", intFrom(-1), "-1", "Each socket's send buffer. -1 lets the system tune it.");
    public static final Setting<Integer> SOCKET_RECEIVE_BUFFER_BYTES = declare(
            "socket.receive.buffer.bytes",
            intFrom(-1),
            "-1",
            "Each socket's receive buffer. -1 lets the system tune it.");
    public static final Setting<Integer> SOCKET_LISTEN_BACKLOG_SIZE =
            declare("socket.listen.backlog.size", intFrom(1), "1024", "Connections that may wait to be accepted.");
    public static final Setting<Long> CONNECTIONS_MAX_IDLE_MS = declare(
            "connections.max.idle.ms",
            longFrom(-1),
            "600000",
            "A connection that is silent for this long is closed. -1 means never.");

    // Storage.

    public static final Setting<List<String>> LOG_DIRS =
            declare("log.dirs", LIST, null, "Where partitions are kept. By default, log.dir.");
    public static final Setting<List<String>> LOG_DIR =
            declare("log.dir", LIST, "data", "Where partitions are kept, unless log.dirs is set.");
    public static final Setting<String> METADATA_LOG_DIR = declare(
            "metadata.log.dir", TEXT, null, "Where the metadata log is kept. By default, the first log directory.");
    public static final Setting<Integer> LOG_CHECKPOINT_BYTES = declare(
            "log.checkpoint.bytes",
            intFrom(1),
            "268435456",
            "A checkpoint starts once this much has been appended. It bounds the journal, and the work of recovery.");
    public static final Setting<Long> LOG_CHECKPOINT_INTERVAL_MS = declare(
            "log.flush.offset.checkpoint.interval.ms",
            longFrom(0),
            "60000",
            "A checkpoint starts at most this long after an append.");
    public static final Setting<Integer> LOG_JOURNAL_MAX_APPEND_BYTES = declare(
            "log.journal.max.append.bytes",
            intBetween(0, 1 << 20),
            "262144",
            "A partition with more than this to commit in one round flushes its own segment instead of the journal.");
    public static final Setting<Integer> BACKGROUND_THREADS = declare(
            "background.threads", intBetween(1, 1024), "16", "The most threads that may wait on the disk at once.");
    public static final Setting<Integer> PRODUCER_ID_EXPIRATION_MS = declare(
            "producer.id.expiration.ms",
            intFrom(1),
            "86400000",
            "A partition forgets a producer that has been silent for this long.");

    // Topics and requests.

    public static final Setting<Boolean> AUTO_CREATE_TOPICS_ENABLE = declare(
            "auto.create.topics.enable", BOOLEAN, "true", "Whether asking for a missing topic's metadata creates it.");
    public static final Setting<Boolean> DELETE_TOPIC_ENABLE =
            declare("delete.topic.enable", BOOLEAN, "true", "Whether topics can be deleted.");
    public static final Setting<Integer> NUM_PARTITIONS =
            declare("num.partitions", intFrom(1), "1", "The partitions of a topic that is created without a count.");
    public static final Setting<Integer> DEFAULT_REPLICATION_FACTOR = declare(
            "default.replication.factor",
            intBetween(1, Short.MAX_VALUE),
            null,
            "The replicas of a topic that is created without a count. By default 3, or the number of brokers if that"
                    + " is less.");
    public static final Setting<Integer> FETCH_MAX_BYTES = declare(
            "fetch.max.bytes",
            intBetween(1024, 1 << 30),
            "57671680",
            "The most that one fetch returns, unless its first batch is larger.");
    public static final Setting<Integer> MAX_INCREMENTAL_FETCH_SESSION_CACHE_SLOTS = declare(
            "max.incremental.fetch.session.cache.slots",
            intFrom(0),
            "1000",
            "The most fetch sessions. Consumers beyond it fetch without one.");
    public static final Setting<Integer> MAX_REQUEST_PARTITION_SIZE_LIMIT = declare(
            "max.request.partition.size.limit",
            intFrom(1),
            "2000",
            "The most partitions on one page of DescribeTopicPartitions.");

    private BrokerSettings() {}

    public static List<Setting<?>> all() {
        return Collections.unmodifiableList(ALL);
    }

    private static <T> Setting<T> declare(String name, ValueType<T> type, String defaultText, String doc) {
        var setting = new Setting<>(name, type, defaultText, doc);
        ALL.add(setting);
        return setting;
    }
}
