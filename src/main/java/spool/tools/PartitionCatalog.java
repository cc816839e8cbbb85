package spool.tools;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import spool.protocol.ByTopic;
import spool.protocol.ListOffsets;
import spool.protocol.Metadata;
import spool.protocol.TopicPartition;
import spool.runtime.Refusal;

/** The partitions of a cluster at one moment, and the way to their offsets. */
final class PartitionCatalog {
    private final Session session;
    private final List<Metadata.TopicResult> topics;
    private final SortedSet<TopicPartition> all;
    private final Set<TopicPartition> led = new HashSet<>();

    PartitionCatalog(Session session) {
        this.session = session;
        topics = session.call(session.admin()::listTopics);
        all = ByTopic.partitions(topics);
        for (Metadata.TopicResult topic : topics) {
            for (Metadata.PartitionResult each : topic.partitions()) {
                if (each.leaderId() >= 0) led.add(new TopicPartition(topic.name(), each.partitionIndex()));
            }
        }
    }

    SortedSet<TopicPartition> of(Predicate<Metadata.TopicResult> isWanted) {
        return ByTopic.partitions(topics.stream().filter(isWanted).toList());
    }

    /** Takes {@code topic} for all of a topic's partitions, and {@code topic:0,1} for some. */
    SortedSet<TopicPartition> named(Flag flag, List<String> values) {
        var named = new TreeSet<TopicPartition>();
        for (String value : values) {
            String[] parts = value.split(":", 2);
            SortedSet<TopicPartition> whole = of(topic -> topic.name().equals(parts[0]));
            if (whole.isEmpty()) throw new Refusal("Topic '" + parts[0] + "' does not exist");
            if (parts.length == 1) {
                named.addAll(whole);
            } else {
                numbers(flag, parts[1]).forEach(number -> named.add(new TopicPartition(parts[0], number)));
            }
        }
        named.forEach(this::requireExists);
        return named;
    }

    static Set<Integer> numbers(Flag flag, String list) {
        var numbers = new TreeSet<Integer>();
        for (String item : list.split(",", -1)) {
            if (!item.matches(" *\\d{1,9} *")) {
                throw new Refusal(flag + " takes partition numbers, as in 0,1,2, not '" + list + "'");
            }
            numbers.add(Integer.valueOf(item.strip()));
        }
        return numbers;
    }

    void requireExists(TopicPartition partition) {
        if (!all.contains(partition)) throw new Refusal("Partition " + partition + " does not exist");
    }

    boolean hasLeader(TopicPartition partition) {
        return led.contains(partition);
    }

    /** Leaves out a partition that has no leader to ask, or no record as late as the timestamp. */
    SortedMap<TopicPartition, Long> offsetsAt(long timestamp, Collection<TopicPartition> partitions) {
        var answers = new TreeMap<TopicPartition, CompletableFuture<ListOffsets.PartitionResult>>();
        for (TopicPartition partition : partitions) {
            if (!hasLeader(partition)) continue;
            answers.put(partition, session.start(() -> session.admin().listOffset(partition, timestamp)));
        }
        var offsets = new TreeMap<TopicPartition, Long>();
        answers.forEach((partition, answer) -> {
            long offset = session.await(answer).offset();
            if (offset >= 0) offsets.put(partition, offset);
        });
        return offsets;
    }
}
