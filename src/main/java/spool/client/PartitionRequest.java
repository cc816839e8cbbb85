package spool.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;

/**
 * The partitions that one request to a leader is about, each with whatever its sender needs to remember. It groups them
 * by topic for the wire, and finds each again in the response, which may name a topic or give only its id.
 */
final class PartitionRequest<T> {
    static final ApiError UNANSWERED =
            new ApiError(ErrorCode.NETWORK_EXCEPTION, "the broker's answer left the partition out");

    /** Builds a request's entry for one topic. */
    interface TopicEntry<P, E> {
        E of(String name, UUID id, List<P> partitions);
    }

    private record Topic<T>(UUID id, Map<Integer, T> items) {}

    private final Node node;
    private final Map<String, Topic<T>> topics = new LinkedHashMap<>();
    private final Map<UUID, String> namesById = new HashMap<>();

    private PartitionRequest(Node node) {
        this.node = node;
    }

    /** The request for that leader among those being gathered, which are kept by broker id. */
    static <T> PartitionRequest<T> to(Leader leader, Map<Integer, PartitionRequest<T>> gathered) {
        return gathered.computeIfAbsent(leader.node().id(), id -> new PartitionRequest<>(leader.node()));
    }

    Node node() {
        return node;
    }

    void add(TopicPartition partition, UUID topicId, T item) {
        namesById.put(topicId, partition.topic());
        topics.computeIfAbsent(partition.topic(), name -> new Topic<>(topicId, new LinkedHashMap<>()))
                .items()
                .put(partition.partition(), item);
    }

    <P, E> List<E> toWire(Function<T, P> partitionEntry, TopicEntry<P, E> topicEntry) {
        var entries = new ArrayList<E>();
        topics.forEach((name, topic) -> {
            var partitions = new ArrayList<P>();
            for (T item : topic.items().values()) partitions.add(partitionEntry.apply(item));
            entries.add(topicEntry.of(name, topic.id(), partitions));
        });
        return entries;
    }

    /** Hands over the item that a part of the response is about, at most once. */
    void answer(String name, UUID topicId, int partition, Consumer<T> action) {
        Topic<T> topic = topics.get(name.isEmpty() ? namesById.get(topicId) : name);
        T item = topic == null ? null : topic.items().remove(partition);
        if (item != null) action.accept(item);
    }

    /** Hands over each item that has had no answer. */
    void finish(Consumer<T> action) {
        topics.values().forEach(topic -> topic.items().values().forEach(action));
        topics.clear();
    }
}
