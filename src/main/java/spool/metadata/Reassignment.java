package spool.metadata;

import java.util.List;
import java.util.OptionalInt;
import spool.config.TopicConfig;
import spool.metadata.MetadataRecord.Addition;
import spool.metadata.MetadataRecord.PartitionState;

/** What a partition's state says of its move to other brokers. While one is under way it has both sets of replicas. */
public record Reassignment(PartitionState state) {
    public boolean isUnderWay() {
        return !state.original().isEmpty();
    }

    /** The replicas from before the move. */
    public List<Integer> original() {
        return isUnderWay() ? state.original() : state.replicas();
    }

    /** The replicas once the move is complete. */
    public List<Integer> target() {
        return state.replicas()
                .subList(0, state.replicas().size() - state.removing().size());
    }

    /** The leader epoch in which the move that is under way added a replica, if it did. */
    public OptionalInt addedInEpoch(int brokerId) {
        return state.additions().stream()
                .filter(addition -> addition.brokerId() == brokerId)
                .mapToInt(Addition::leaderEpoch)
                .findFirst();
    }

    /** It is judged against the original replicas, so that those that a move adds do not raise it. */
    public int minInsyncReplicas(TopicConfig config) {
        return config.minInsyncReplicas(original().size());
    }

    /** Whether there are new replicas that are yet to catch up, and able to. */
    public boolean isCopying(MetadataImage image) {
        return state.leader() != TopicImage.NO_LEADER
                && !state.isr().containsAll(state.adding())
                && state.adding().stream()
                        .allMatch(id -> image.isActive(id) && !state.offline().contains(id));
    }
}
