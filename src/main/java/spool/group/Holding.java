package spool.group;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import spool.group.GroupValue.HeldTopic;
import spool.group.GroupValue.StoredHolding;
import spool.protocol.PartitionId;

/**
 * The partitions that a member holds, each with the epoch in which it got it, and the rule by which a member moves
 * toward its target. It first gives up what it must. Only then does it enter the target's epoch, and take whichever of
 * its new partitions their last owners have let go of. So members move one at a time, and no partition has two owners.
 *
 * @param previousEpoch what the member still believes if it missed the answer that raised its epoch
 * @param revoking no longer assigned, but the member has yet to say that it has stopped using them
 */
record Holding(int epoch, int previousEpoch, Map<PartitionId, Integer> assigned, Map<PartitionId, Integer> revoking) {
    static final int JOINING = 0;

    /** A static member that has stopped, and whose partitions wait for its return. */
    static final int AWAY = -2;

    static final Holding NOTHING = new Holding(JOINING, JOINING, Map.of(), Map.of());

    /**
     * @param owned what the member says that it is using, or null if it has not said
     * @param isFree whether no other member holds a partition
     */
    Holding toward(Set<PartitionId> target, int targetEpoch, Set<PartitionId> owned, Predicate<PartitionId> isFree) {
        if (hasReached(target, targetEpoch) || mayStillUse(revoking, owned)) return this;
        var kept = new LinkedHashMap<PartitionId, Integer>();
        var lost = new LinkedHashMap<PartitionId, Integer>();
        assigned.forEach((partition, since) -> (target.contains(partition) ? kept : lost).put(partition, since));
        if (mayStillUse(lost, owned)) return new Holding(epoch, previousEpoch, kept, lost);
        for (PartitionId partition : target) {
            if (isFree.test(partition)) kept.putIfAbsent(partition, targetEpoch);
        }
        return new Holding(targetEpoch, targetEpoch == epoch ? previousEpoch : epoch, kept, Map.of());
    }

    private static boolean mayStillUse(Map<PartitionId, Integer> partitions, Set<PartitionId> owned) {
        return !partitions.isEmpty() && (owned == null || !Collections.disjoint(owned, partitions.keySet()));
    }

    /** In the target's epoch a member holds nothing outside the target, so counting is enough. */
    boolean hasReached(Set<PartitionId> target, int targetEpoch) {
        return epoch == targetEpoch && revoking.isEmpty() && assigned.size() == target.size();
    }

    boolean holds(PartitionId partition) {
        return hasHeldSince(partition, Integer.MAX_VALUE);
    }

    boolean hasHeldSince(PartitionId partition, int someEpoch) {
        Integer since = assigned.getOrDefault(partition, revoking.get(partition));
        return since != null && since <= someEpoch;
    }

    void forEachHeld(Consumer<PartitionId> action) {
        assigned.keySet().forEach(action);
        revoking.keySet().forEach(action);
    }

    /** For a member whose process has ended, and so uses nothing. */
    Holding keptFor(int nextEpoch) {
        return new Holding(nextEpoch, nextEpoch, assigned, Map.of());
    }

    static Holding of(StoredHolding stored) {
        return new Holding(stored.epoch(), stored.previousEpoch(), read(stored.assigned()), read(stored.revoking()));
    }

    StoredHolding stored() {
        return new StoredHolding(epoch, previousEpoch, write(assigned), write(revoking));
    }

    private static Map<PartitionId, Integer> read(List<HeldTopic> topics) {
        var held = new LinkedHashMap<PartitionId, Integer>();
        for (HeldTopic topic : topics) {
            for (int i = 0; i < topic.partitions().size(); i++) {
                held.put(
                        new PartitionId(topic.topicId(), topic.partitions().get(i)),
                        topic.sinceEpochs().get(i));
            }
        }
        return held;
    }

    private static List<HeldTopic> write(Map<PartitionId, Integer> held) {
        return Partitions.byTopic(
                held.keySet(),
                (topicId, numbers) -> new HeldTopic(
                        topicId,
                        numbers,
                        numbers.stream()
                                .map(number -> held.get(new PartitionId(topicId, number)))
                                .toList()));
    }
}
