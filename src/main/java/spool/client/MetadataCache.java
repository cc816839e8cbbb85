package spool.client;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.Metadata;
import spool.protocol.TopicPartition;
import spool.protocol.Uuids;
import spool.runtime.Address;
import spool.runtime.Reactor;

/**
 * What a client believes about its cluster: the brokers, and who leads the partitions of the topics that it uses.
 * It asks again when told that it is wrong, and after {@code metadata.max.age.ms}.
 */
final class MetadataCache {
    /** Any broker can answer, so it is better to try the next than to wait long for a silent one. */
    private static final int MAX_WAIT_MS = 5000;

    private final Reactor reactor;
    private final ClientConfig config;
    private final NetworkClient network;
    private final boolean mayCreateTopics;
    private final Runnable onChange;
    private final Alarm alarm;
    private final Backoff backoff;
    private final Map<Integer, Node> brokers = new TreeMap<>();
    private final Map<String, Topic> topics = new LinkedHashMap<>();
    private ApiError lastFailure = ApiError.NONE;
    private boolean isWanted;
    private boolean isAsking;
    private long answeredAtMs;
    private int turn;

    private record Leadership(int brokerId, int epoch) {}

    private static final class Topic {
        UUID id = Uuids.ZERO;
        ErrorCode error = ErrorCode.NONE;
        Leadership[] partitions = {};
    }

    /** @param onChange called after each attempt to refresh, whatever came of it */
    MetadataCache(
            Reactor reactor, ClientConfig config, NetworkClient network, boolean mayCreateTopics, Runnable onChange) {
        this.reactor = reactor;
        this.config = config;
        this.network = network;
        this.mayCreateTopics = mayCreateTopics;
        this.onChange = onChange;
        this.alarm = new Alarm(reactor, this::refreshIfDue);
        this.backoff = new Backoff(config);
    }

    /** Zero while it is not known. From now on the topic is one of those that we ask about. */
    int partitionCount(String name) {
        Topic topic = topics.get(name);
        if (topic == null) {
            topic = new Topic();
            topics.put(name, topic);
            backoff.reset();
        }
        if (topic.partitions.length == 0) requestRefresh();
        return topic.partitions.length;
    }

    /** Null if none is known, in which case a refresh is on its way. */
    Leader leader(TopicPartition partition) {
        if (partition.partition() < partitionCount(partition.topic())) {
            Topic topic = topics.get(partition.topic());
            Leadership known = topic.partitions[partition.partition()];
            Node node = brokers.get(known.brokerId());
            if (node != null) return new Leader(node, known.epoch(), topic.id);
        }
        requestRefresh();
        return null;
    }

    /** Why a topic's partitions, or one's leader, may be unknown. */
    ApiError obstacle(String name) {
        Topic topic = topics.get(name);
        if (topic != null && topic.error != ErrorCode.NONE) return ApiError.of(topic.error);
        return lastFailure.isError() ? lastFailure : ApiError.of(ErrorCode.LEADER_NOT_AVAILABLE);
    }

    /** Null if it is not known, in which case a refresh is on its way. */
    Node broker(int id) {
        if (!brokers.containsKey(id)) requestRefresh();
        return brokers.get(id);
    }

    /** Someone to ask. The bootstrap servers stay on the list, in case every broker has moved. */
    Node anyNode() {
        int index = turn % (config.bootstrapServers.size() + brokers.size());
        return index < config.bootstrapServers.size()
                ? Node.bootstrap(config.bootstrapServers.get(index))
                : List.copyOf(brokers.values()).get(index - config.bootstrapServers.size());
    }

    void tryAnotherNode() {
        turn = (turn + 1) & Integer.MAX_VALUE;
    }

    void learnBroker(int id, String host, int port) {
        brokers.put(id, new Node(id, new Address(host, port)));
    }

    /** Takes a former leader's word for who leads now (KIP-951). Returns whether that was news. */
    boolean learnLeader(TopicPartition partition, int brokerId, int epoch) {
        Leadership[] known = topics.get(partition.topic()).partitions;
        int index = partition.partition();
        if (brokerId < 0 || index >= known.length || epoch <= known[index].epoch()) return false;
        known[index] = new Leadership(brokerId, epoch);
        return true;
    }

    void requestRefresh() {
        if (isWanted) return;
        isWanted = true;
        alarm.now();
    }

    void close() {
        alarm.stop();
    }

    private void refreshIfDue() {
        if (isAsking) return;
        long dueMs = Math.max(backoff.untilMs(), isWanted ? Long.MIN_VALUE : answeredAtMs + config.metadataMaxAgeMs);
        if (dueMs > reactor.nowMs()) {
            alarm.at(dueMs);
            return;
        }
        isAsking = true;
        isWanted = false;
        var queries = new ArrayList<Metadata.TopicQuery>();
        for (String name : topics.keySet()) queries.add(new Metadata.TopicQuery(Uuids.ZERO, name));
        var request = new Metadata.Request(queries, mayCreateTopics, false, false);
        int timeoutMs = Math.min(config.requestTimeoutMs, MAX_WAIT_MS);
        network.send(anyNode(), Metadata.API, request, timeoutMs, this::onResponse, this::onFailure);
    }

    private void onResponse(Metadata.Response response) {
        if (!response.brokers().isEmpty()) brokers.clear();
        for (Metadata.Broker broker : response.brokers()) brokers.put(broker.nodeId(), Node.of(broker));
        for (Metadata.TopicResult result : response.topics()) {
            Topic topic = topics.get(result.name());
            if (topic != null) update(topic, result);
        }
        answeredAtMs = reactor.nowMs();
        backoff.reset();
        finishAttempt(ApiError.NONE);
    }

    private static void update(Topic topic, Metadata.TopicResult result) {
        topic.error = result.errorCode();
        if (topic.error != ErrorCode.NONE) return;
        // A broker may lag, so epochs and partition counts only rise, unless the topic was made anew.
        Leadership[] before = topic.id.equals(result.topicId()) ? topic.partitions : new Leadership[0];
        topic.id = result.topicId();
        topic.partitions = Arrays.copyOf(
                before, Math.max(before.length, result.partitions().size()));
        Arrays.fill(topic.partitions, before.length, topic.partitions.length, new Leadership(-1, -1));
        for (Metadata.PartitionResult partition : result.partitions()) {
            int index = partition.partitionIndex();
            if (index < topic.partitions.length && partition.leaderEpoch() >= topic.partitions[index].epoch()) {
                topic.partitions[index] = new Leadership(partition.leaderId(), partition.leaderEpoch());
            }
        }
    }

    private void onFailure(ApiError failure) {
        isWanted = true;
        finishAttempt(failure);
    }

    private void finishAttempt(ApiError outcome) {
        lastFailure = outcome;
        isAsking = false;
        backoff.fail(reactor.nowMs()); // Even answers are spaced out: one may not yet hold what its asker waits for.
        tryAnotherNode(); // A broker that is cut off from its controller would give the same stale answer for ever.
        alarm.now();
        onChange.run();
    }
}
