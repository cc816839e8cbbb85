package spool.api;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.TopicImage;
import spool.net.Caller;
import spool.protocol.ErrorCode;
import spool.record.RecordBatch;
import spool.replica.Replicas;

/**
 * Names a partition's leader in the error that turns a client away (KIP-951), so that it can go straight there without
 * first asking for metadata.
 */
record LeaderHints(Replicas replicas, Caller caller) {
    record Hint(int leaderId, int leaderEpoch) {
        static final Hint NONE = new Hint(TopicImage.NO_LEADER, RecordBatch.NO_LEADER_EPOCH);
    }

    /** Each response has a type of its own for this. */
    interface Endpoint<E> {
        E of(int brokerId, String host, int port, String rack);
    }

    /** Whether this error means that the client should ask another broker. */
    static boolean helpWith(ErrorCode error) {
        return error == ErrorCode.NOT_LEADER_OR_FOLLOWER || error == ErrorCode.FENCED_LEADER_EPOCH;
    }

    Hint leaderOf(UUID topicId, int partition) {
        ClusterView cluster = cluster();
        PartitionState state = cluster.image().partition(topicId, partition);
        boolean isKnown = state != null && cluster.canReach(state.leader());
        return isKnown ? new Hint(state.leader(), state.leaderEpoch()) : Hint.NONE;
    }

    /** Where the caller finds the brokers that it was told of. */
    <E> List<E> addressesOf(Set<Integer> leaderIds, Endpoint<E> endpoint) {
        return cluster().brokers(false).stream()
                .filter(broker -> leaderIds.contains(broker.id()))
                .map(broker -> endpoint.of(
                        broker.id(), broker.address().host(), broker.address().port(), broker.rack()))
                .toList();
    }

    /** The replicas' own image: they resign a moment before the one that Metadata shows is replaced. */
    private ClusterView cluster() {
        return new ClusterView(replicas.image(), caller);
    }
}
