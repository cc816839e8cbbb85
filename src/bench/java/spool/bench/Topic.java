package spool.bench;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** A topic under load: who leads each partition, and how many of its records have been acknowledged. */
final class Topic {
    private final TopicDescription description;
    private final long[] acknowledged;
    private final TlsPort tlsPort;

    Topic(TopicDescription description, TlsPort tlsPort) {
        this.tlsPort = tlsPort;
        this.description = description;
        acknowledged = new long[description.partitions().size()];
    }

    String name() {
        return description.name();
    }

    /** Where its load goes, or null if that is in plain text. */
    TlsPort tlsPort() {
        return tlsPort;
    }

    Uuid id() {
        return description.topicId();
    }

    List<TopicPartition> partitions() {
        return indexes().mapToObj(index -> new TopicPartition(name(), index)).toList();
    }

    IntStream indexes() {
        return IntStream.range(0, acknowledged.length);
    }

    Node leader(int partition) {
        return description.partitions().get(partition).leader();
    }

    Map<Node, List<Integer>> byLeader(IntStream partitions) {
        return partitions.boxed().collect(Collectors.groupingBy(this::leader, LinkedHashMap::new, Collectors.toList()));
    }

    void acknowledge(int partition, int records) {
        acknowledged[partition] += records;
    }

    long acknowledged(int partition) {
        return acknowledged[partition];
    }

    long acknowledged() {
        return Arrays.stream(acknowledged).sum();
    }
}
