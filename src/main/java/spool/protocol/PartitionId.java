package spool.protocol;

import java.util.UUID;

/** One partition, by its topic's id. Unlike a name, an id is not used again when a topic is deleted and made anew. */
public record PartitionId(UUID topicId, int partition) {
    // Written out for the same reason as TopicPartition's.
    @Override
    public boolean equals(Object other) {
        return other instanceof PartitionId that && partition == that.partition && topicId.equals(that.topicId);
    }

    @Override
    public int hashCode() {
        return topicId.hashCode() + partition;
    }
}
