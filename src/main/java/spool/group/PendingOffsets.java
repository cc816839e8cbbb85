package spool.group;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import spool.coordinator.Shard;
import spool.group.GroupKey.OffsetKey;
import spool.group.GroupKey.PendingKey;
import spool.group.GroupValue.PendingOffset;

/**
 * The offsets that open transactions have committed in one shard. They are records of their own until a marker comes.
 */
final class PendingOffsets {
    private final Map<Long, Map<PendingKey, PendingOffset>> byProducer = new HashMap<>();
    private final Map<String, Map<OffsetKey, List<PendingKey>>> byGroup = new HashMap<>();

    void replay(PendingKey key, PendingOffset value) {
        var own = byProducer.computeIfAbsent(key.producerId(), id -> new LinkedHashMap<>());
        var group = byGroup.computeIfAbsent(key.groupId(), id -> new LinkedHashMap<>());
        List<PendingKey> rivals = group.computeIfAbsent(partitionOf(key), any -> new ArrayList<>(1));
        rivals.remove(key);
        if (value == null) {
            own.remove(key);
        } else {
            own.put(key, value);
            rivals.add(key);
        }
        if (own.isEmpty()) byProducer.remove(key.producerId());
        if (rivals.isEmpty()) group.remove(partitionOf(key));
        if (group.isEmpty()) byGroup.remove(key.groupId());
    }

    static OffsetKey partitionOf(PendingKey key) {
        return new OffsetKey(key.groupId(), key.topic(), key.partition());
    }

    Map<PendingKey, PendingOffset> of(long producerId) {
        return byProducer.getOrDefault(producerId, Map.of());
    }

    /** In the order in which they were written, which compaction keeps. */
    List<PendingKey> at(OffsetKey partition) {
        var group = byGroup.get(partition.groupId());
        return group == null ? List.of() : List.copyOf(group.getOrDefault(partition, List.of()));
    }

    List<OffsetKey> partitionsOf(String groupId) {
        return List.copyOf(byGroup.getOrDefault(groupId, Map.of()).keySet());
    }

    /** The latest write to a partition wins, so a plain commit or a deletion ends what is pending there. */
    void drop(Shard<GroupKey, GroupValue> shard, OffsetKey partition) {
        for (PendingKey key : at(partition)) shard.write(key, null);
    }
}
