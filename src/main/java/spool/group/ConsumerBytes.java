package spool.group;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import spool.metadata.MetadataImage;
import spool.metadata.TopicImage;
import spool.protocol.ConsumerProtocol;
import spool.protocol.ConsumerProtocolAssignment;
import spool.protocol.ConsumerProtocolSubscription;
import spool.protocol.PartitionId;

/** Translates between the topic names in a classic consumer's {@link ConsumerProtocol} bytes, and topic ids. */
final class ConsumerBytes {
    private ConsumerBytes() {}

    static Set<PartitionId> ownedIn(ConsumerProtocolSubscription subscription, MetadataImage image) {
        var owned = new LinkedHashSet<PartitionId>();
        subscription
                .ownedPartitions()
                .forEach(topic -> addByName(owned, image.topic(topic.topic()), topic.partitions()));
        return owned;
    }

    static Set<PartitionId> assignedIn(ConsumerProtocolAssignment assignment, MetadataImage image) {
        var assigned = new LinkedHashSet<PartitionId>();
        assignment
                .assignedPartitions()
                .forEach(topic -> addByName(assigned, image.topic(topic.topic()), topic.partitions()));
        return assigned;
    }

    private static void addByName(Set<PartitionId> all, TopicImage topic, List<Integer> partitions) {
        if (topic != null) Partitions.addTo(all, topic.id(), partitions);
    }

    static byte[] encodeAssignment(Collection<PartitionId> partitions, MetadataImage image) {
        var topics = Partitions.byExistingTopic(
                partitions,
                image,
                (topic, numbers) -> new ConsumerProtocolAssignment.TopicPartitions(topic.name(), numbers));
        return ConsumerProtocol.encode(new ConsumerProtocolAssignment(topics, null));
    }
}
