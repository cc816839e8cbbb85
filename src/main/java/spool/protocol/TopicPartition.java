package spool.protocol;

/** One partition, by its topic's name. It prints as its directory's name. */
public record TopicPartition(String topic, int partition) implements Comparable<TopicPartition> {
    // Written out because the first call of a record's own equals or hashCode adds tens of milliseconds to a start.
    @Override
    public boolean equals(Object other) {
        return other instanceof TopicPartition that && partition == that.partition && topic.equals(that.topic);
    }

    @Override
    public int hashCode() {
        return 8191 * topic.hashCode() + partition;
    }

    @Override
    public int compareTo(TopicPartition other) {
        int byTopic = topic.compareTo(other.topic);
        return byTopic != 0 ? byTopic : Integer.compare(partition, other.partition);
    }

    @Override
    public String toString() {
        return topic + "-" + partition;
    }
}
