package spool.protocol;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Requests list partitions under their topics, where code thinks of them one by one. */
public final class ByTopic {
    private ByTopic() {}

    /** Each topic's partition numbers, all in order. */
    public static SortedMap<String, List<Integer>> numbers(Collection<TopicPartition> partitions) {
        var numbers = new TreeMap<String, List<Integer>>();
        for (TopicPartition each : new TreeSet<>(partitions)) {
            numbers.computeIfAbsent(each.topic(), topic -> new ArrayList<>()).add(each.partition());
        }
        return numbers;
    }

    /** One entry for each topic. */
    public static <E> List<E> entries(
            Collection<TopicPartition> partitions, BiFunction<String, List<Integer>, E> entry) {
        var entries = new ArrayList<E>();
        numbers(partitions).forEach((topic, numbers) -> entries.add(entry.apply(topic, numbers)));
        return entries;
    }

    /** The same, with an item for each partition in place of its number. */
    public static <P, E> List<E> entries(
            Collection<TopicPartition> partitions,
            Function<TopicPartition, P> item,
            BiFunction<String, List<P>, E> entry) {
        return entries(
                partitions,
                (topic, numbers) -> entry.apply(
                        topic,
                        numbers.stream()
                                .map(number -> item.apply(new TopicPartition(topic, number)))
                                .toList()));
    }

    /** The reverse of {@link #entries}. */
    public static <E> SortedSet<TopicPartition> partitions(
            List<E> entries, Function<E, String> topicOf, Function<E, List<Integer>> numbersOf) {
        var partitions = new TreeSet<TopicPartition>();
        for (E entry : entries) {
            for (int number : numbersOf.apply(entry)) partitions.add(new TopicPartition(topicOf.apply(entry), number));
        }
        return partitions;
    }

    public static SortedSet<TopicPartition> partitions(List<Metadata.TopicResult> topics) {
        return partitions(
                topics,
                Metadata.TopicResult::name,
                topic -> topic.partitions().stream()
                        .map(Metadata.PartitionResult::partitionIndex)
                        .toList());
    }

    /** The partitions in a classic consumer's assignment, or none if the bytes are something else. */
    public static SortedSet<TopicPartition> assignedIn(byte[] assignment) {
        return partitions(
                ConsumerProtocol.assignment(assignment)
                        .orElse(ConsumerProtocolAssignment.DEFAULT)
                        .assignedPartitions(),
                ConsumerProtocolAssignment.TopicPartitions::topic,
                ConsumerProtocolAssignment.TopicPartitions::partitions);
    }
}
