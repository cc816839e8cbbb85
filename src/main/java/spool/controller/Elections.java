package spool.controller;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import spool.config.BrokerConfig;
import spool.config.TopicConfig;
import spool.metadata.BrokerState;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.TopicImage;

/** Who leads each partition, as brokers come and go. */
final class Elections {
    private final BrokerConfig config;

    Elections(BrokerConfig config) {
        this.config = config;
    }

    /** The changes to partitions when a broker stops or starts being active. */
    List<PartitionState> afterChangeOf(MetadataImage image, int brokerId, boolean isActive) {
        IntPredicate active = id -> id == brokerId ? isActive : image.stateOf(id) == BrokerState.ACTIVE;
        var changes = new ArrayList<PartitionState>();
        for (TopicImage topic : image.topics()) {
            TopicConfig rules = config.topicConfig(topic.settings());
            for (PartitionState before : topic.partitions()) {
                if (!before.replicas().contains(brokerId)) continue;
                PartitionState after = elect(withIsr(before, only(before.isr(), active), rules), active);
                if (after.leader() != before.leader()
                        || after.isr().size() != before.isr().size()) {
                    changes.add(next(before, after));
                }
            }
        }
        return changes;
    }

    /**
     * Below the minimum the high watermark stands still, so whoever leaves the ISR then still has all that is
     * committed.
     */
    private static PartitionState withIsr(PartitionState state, List<Integer> isr, TopicConfig rules) {
        boolean commits = isr.size() >= rules.minInsyncReplicas(state.replicas().size());
        IntPredicate staysEligible = id -> !commits
                && !isr.contains(id)
                && (state.isr().contains(id) || state.elr().contains(id));
        return state.withIsr(isr).withElr(only(state.replicas(), staysEligible));
    }

    private static PartitionState elect(PartitionState state, IntPredicate active) {
        if (state.isr().contains(state.leader())) return state;
        for (int id : state.replicas()) {
            if (state.isr().contains(id)) return state.withLeader(id);
        }
        for (int id : state.elr()) {
            if (active.test(id)) {
                return state.withLeader(id).withIsr(List.of(id)).withElr(only(state.elr(), other -> other != id));
            }
        }
        return state.withLeader(TopicImage.NO_LEADER);
    }

    private static PartitionState next(PartitionState before, PartitionState after) {
        int leaderEpoch = before.leaderEpoch() + (after.leader() == before.leader() ? 0 : 1);
        return after.withLeaderEpoch(leaderEpoch).withPartitionEpoch(before.partitionEpoch() + 1);
    }

    private static List<Integer> only(List<Integer> brokers, IntPredicate keep) {
        var kept = new ArrayList<Integer>(brokers.size());
        for (int id : brokers) {
            if (keep.test(id)) kept.add(id);
        }
        return kept;
    }
}
