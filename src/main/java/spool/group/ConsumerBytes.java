package spool.group;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import spool.metadata.MetadataImage;
import spool.metadata.TopicImage;
import spool.protocol.ConsumerProtocolAssignment;
import spool.protocol.ConsumerProtocolSubscription;
import spool.protocol.MalformedMessageException;
import spool.protocol.PartitionId;
import spool.protocol.WireReader;
import spool.protocol.WireWriter;

/**
 * What consumers put in the opaque bytes of the classic protocol: a version, and then a subscription or an assignment.
 * A later version only adds fields at the end.
 */
final class ConsumerBytes {
    static final String PROTOCOL_TYPE = "consumer";

    private static final int HIGHEST_VERSION = 3;

    private ConsumerBytes() {}

    /** Empty if the bytes are something else, like the next. */
    static Optional<ConsumerProtocolSubscription> subscription(byte[] bytes) {
        return read(bytes, ConsumerProtocolSubscription::read);
    }

    static Optional<ConsumerProtocolAssignment> assignment(byte[] bytes) {
        return bytes.length == 0
                ? Optional.of(ConsumerProtocolAssignment.DEFAULT)
                : read(bytes, ConsumerProtocolAssignment::read);
    }

    private static <M> Optional<M> read(byte[] bytes, BiFunction<WireReader, Integer, M> reader) {
        try {
            var in = new WireReader(bytes);
            int version = in.int16();
            return version < 0 ? Optional.empty() : Optional.of(reader.apply(in, Math.min(version, HIGHEST_VERSION)));
        } catch (MalformedMessageException e) {
            return Optional.empty();
        }
    }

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

    /** In version 0, which every consumer reads and to which none has added anything. */
    static byte[] encodeAssignment(Collection<PartitionId> partitions, MetadataImage image) {
        var topics = Partitions.byExistingTopic(
                partitions,
                image,
                (topic, numbers) -> new ConsumerProtocolAssignment.TopicPartitions(topic.name(), numbers));
        var out = new WireWriter();
        out.int16(0);
        new ConsumerProtocolAssignment(topics, null).write(out, 0);
        return out.toBytes();
    }
}
