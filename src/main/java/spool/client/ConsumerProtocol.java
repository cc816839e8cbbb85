package spool.client;

import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.function.Function;
import spool.protocol.ConsumerProtocolAssignment;
import spool.protocol.ConsumerProtocolSubscription;
import spool.protocol.MalformedMessageException;
import spool.protocol.Message;
import spool.protocol.TopicPartition;
import spool.protocol.WireReader;
import spool.protocol.WireWriter;

/** What classic consumers say to each other, in bytes that their coordinator only passes on. */
final class ConsumerProtocol {
    static final String TYPE = "consumer";

    /** Later versions only add fields at the end, and an eager member has no use for them. */
    private static final int VERSION = 0;

    private ConsumerProtocol() {}

    static byte[] subscription(List<String> topics) {
        return withVersion(ConsumerProtocolSubscription.DEFAULT.withTopics(topics));
    }

    static List<String> subscribedTopics(byte[] subscription) {
        return read(
                subscription,
                in -> ConsumerProtocolSubscription.read(in, VERSION).topics());
    }

    static byte[] assignment(Collection<TopicPartition> partitions) {
        return withVersion(new ConsumerProtocolAssignment(
                ByTopic.entries(partitions, ConsumerProtocolAssignment.TopicPartitions::new), null));
    }

    static SortedSet<TopicPartition> assignedPartitions(byte[] assignment) {
        return ByTopic.partitions(
                read(
                        assignment,
                        in -> ConsumerProtocolAssignment.read(in, VERSION).assignedPartitions()),
                ConsumerProtocolAssignment.TopicPartitions::topic,
                ConsumerProtocolAssignment.TopicPartitions::partitions);
    }

    private static byte[] withVersion(Message message) {
        var out = new WireWriter();
        out.int16(VERSION);
        message.write(out, VERSION);
        return out.toBytes();
    }

    /** A member that has no share yet has no bytes, and one member's nonsense must not stop the others. */
    private static <T> List<T> read(byte[] bytes, Function<WireReader, List<T>> items) {
        try {
            var in = new WireReader(bytes);
            in.int16();
            return items.apply(in);
        } catch (MalformedMessageException e) {
            return List.of();
        }
    }
}
