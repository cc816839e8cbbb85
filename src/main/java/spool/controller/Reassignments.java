package spool.controller;

import static spool.controller.Elections.only;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import spool.config.BrokerConfig;
import spool.config.TopicConfig;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord.Addition;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.Reassignment;
import spool.metadata.Soundness;
import spool.metadata.TopicImage;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;

/**
 * The rules for moving one partition to other brokers. A move first adds the new replicas, which copy the log like any
 * follower, and takes the old ones away only in the decision that shows that they are no longer needed. So a move needs
 * no driver and no memory but the partition's state, and a new controller has nothing to resume.
 */
final class Reassignments {
    /** Who wants a move. */
    enum Origin {
        /** From then on the assignment counts as made by hand. */
        OPERATOR,
        /** The move is throttled, and whether the assignment was made by hand stays as it was. */
        AUTOMATIC
    }

    private final BrokerConfig config;

    Reassignments(BrokerConfig config) {
        this.config = config;
    }

    /**
     * Starts a move, or gives the one under way another target. One with nothing to wait for is complete at once.
     *
     * @return the record to append, unless nothing changes
     * @throws ApiException if the target is empty, repeats a broker or names an unknown one
     */
    Optional<PartitionState> move(MetadataImage image, PartitionState before, List<Integer> target, Origin origin) {
        Placement.checkBrokers(image, target);
        PartitionState after = aimed(image, before, target, origin);
        return after.equals(before) ? Optional.empty() : Optional.of(Elections.next(before, after));
    }

    private PartitionState aimed(MetadataImage image, PartitionState before, List<Integer> target, Origin origin) {
        List<Integer> original = new Reassignment(before).original();
        Placement.checkNotDraining(image, only(target, id -> !before.replicas().contains(id)));
        // What an earlier target added goes at once, unless the partition may be relying on it.
        List<Integer> removing = only(
                before.replicas(),
                id -> !target.contains(id) && (original.contains(id) || new Soundness(before).mayRelyOn(id)));
        var replicas = new ArrayList<>(target);
        replicas.addAll(removing);
        TopicConfig rules = image.configOf(before, config);
        PartitionState after = withReplicas(before, replicas)
                .withOriginal(original)
                .withAdding(only(target, id -> !original.contains(id)))
                .withRemoving(removing)
                .withAdditions(additions(before, only(replicas, id -> !original.contains(id))))
                .withIsMoveAutomatic(origin == Origin.AUTOMATIC)
                .withIsPlacedByHand(before.isPlacedByHand() || origin == Origin.OPERATOR);
        boolean isOnlyReordered = after.adding().isEmpty() && removing.isEmpty();
        return isOnlyReordered ? settled(after, target, rules) : completed(after, rules);
    }

    private static List<Addition> additions(PartitionState before, List<Integer> brokerIds) {
        var earlier = new Reassignment(before);
        return brokerIds.stream()
                .map(id -> new Addition(id, earlier.addedInEpoch(id).orElse(before.leaderEpoch())))
                .toList();
    }

    /**
     * Moves the partition back to the replicas that it had, in their order. That takes no time, unless too few of them
     * are in sync to do without the new ones.
     *
     * @throws ApiException if it is not moving, or only the new replicas are sure to have its records
     */
    PartitionState cancel(MetadataImage image, PartitionState before, Origin origin) {
        if (!new Reassignment(before).isUnderWay()) {
            throw new ApiException(ErrorCode.NO_REASSIGNMENT_IN_PROGRESS, "The partition is not being moved");
        }
        List<Integer> sure = only(
                before.replicas(),
                id -> before.isr().contains(id) || before.elr().contains(id));
        if (!sure.isEmpty() && Collections.disjoint(sure, before.original())) {
            throw Placement.badAssignment("The move can't be cancelled while none of the brokers " + before.original()
                    + " has every committed record");
        }
        return Elections.next(before, aimed(image, before, before.original(), origin));
    }

    /** Ends a move if every new replica is in sync, and the ISR is large enough without the old ones. */
    static PartitionState completed(PartitionState state, TopicConfig rules) {
        var move = new Reassignment(state);
        if (!move.isUnderWay() || !state.isr().containsAll(state.adding())) return state;
        List<Integer> target = move.target();
        boolean areEnough = only(target, state.isr()::contains).size() >= rules.minInsyncReplicas(target.size());
        return areEnough ? settled(state, target, rules) : state;
    }

    /** The minimum follows the number of replicas, so the ELR is judged again. */
    private static PartitionState settled(PartitionState state, List<Integer> replicas, TopicConfig rules) {
        PartitionState after = withReplicas(state, replicas)
                .withOriginal(List.of())
                .withAdding(List.of())
                .withRemoving(List.of())
                .withAdditions(List.of())
                .withIsMoveAutomatic(false);
        after = Elections.withIsr(after, after.isr(), rules);
        if (after.isr().contains(after.leader())) return after;
        return after.withLeader(
                after.isr().isEmpty() ? TopicImage.NO_LEADER : after.isr().get(0));
    }

    private static PartitionState withReplicas(PartitionState state, List<Integer> replicas) {
        return state.withReplicas(List.copyOf(replicas))
                .withIsr(only(replicas, state.isr()::contains))
                .withElr(only(replicas, state.elr()::contains))
                .withLastKnownElr(only(replicas, state.lastKnownElr()::contains))
                .withOffline(only(replicas, state.offline()::contains))
                .withDamaged(only(replicas, state.damaged()::contains));
    }
}
