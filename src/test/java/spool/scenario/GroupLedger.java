package spool.scenario;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import spool.client.ConsumerRecord;
import spool.client.Position;
import spool.protocol.TopicPartition;

/** What the members of one group have been told and have done. It throws as soon as a promise to them is broken. */
final class GroupLedger {
    private record Tenure(TopicPartition partition, int epoch) {}

    private final Map<Tenure, String> owners = new HashMap<>();
    private final Map<TopicPartition, Long> acknowledged = new TreeMap<>();
    private final Map<TopicPartition, Long> consumedEnds = new HashMap<>();

    void owns(String member, int epoch, Set<TopicPartition> partitions) {
        for (TopicPartition partition : partitions) {
            String other = owners.putIfAbsent(new Tenure(partition, epoch), member);
            if (other != null && !other.equals(member)) {
                throw new AssertionError(partition + " is owned by " + other + " and " + member + " in epoch " + epoch);
            }
        }
    }

    /** Records may be read again, but the group as a whole skips none. */
    void consumed(ConsumerRecord record) {
        long end = consumedEnd(record.partition());
        if (record.offset() > end) {
            throw new AssertionError(
                    "the group went from offset " + end + " to " + record.offset() + " of " + record.partition());
        }
        consumedEnds.put(record.partition(), Math.max(end, record.offset() + 1));
    }

    long consumedEnd(TopicPartition partition) {
        return consumedEnds.getOrDefault(partition, 0L);
    }

    void acknowledged(Map<TopicPartition, Position> positions) {
        positions.forEach((partition, position) -> acknowledged.merge(partition, position.offset(), Math::max));
    }

    boolean hasAcknowledged(Map<TopicPartition, Position> positions) {
        return positions.entrySet().stream()
                .allMatch(each -> acknowledged.getOrDefault(each.getKey(), -1L)
                        == each.getValue().offset());
    }

    /** Returns a check for what the coordinator says from now on: it must not be behind any acknowledged commit. */
    Consumer<Map<TopicPartition, Position>> audit() {
        var promised = new TreeMap<>(acknowledged);
        return stored -> promised.forEach((partition, offset) -> {
            Position position = stored.get(partition);
            if (position == null || position.offset() < offset) {
                throw new AssertionError("a commit of offset " + offset + " in " + partition
                        + " was acknowledged, but the group has " + position);
            }
        });
    }
}
