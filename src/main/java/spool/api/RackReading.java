package spool.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.metadata.MetadataRecord.PartitionState;
import spool.net.Caller;
import spool.replica.Replicas;

/**
 * Sends a consumer to an in-sync follower in its own rack, when the leader is in another (KIP-392). Each worker has
 * one.
 *
 * <p>A follower sends back whoever it can't serve, say because its retention has run ahead of the leader's. So that
 * nobody goes to and fro for ever, a consumer that returns with the offset that it left with is served here.
 */
final class RackReading {
    static final int THIS_BROKER = -1;
    private static final int MAX_REMEMBERED = 10_000;

    private record Reader(Caller caller, UUID topicId, int partition) {}

    private final Replicas replicas;
    private final boolean isEnabled;
    private final String ownRack;
    private final Map<Reader, Long> sentAwayAtOffset = new LinkedHashMap<>();

    RackReading(Replicas replicas, BrokerConfig config) {
        this.replicas = replicas;
        this.isEnabled = !config.get(BrokerSettings.REPLICA_SELECTOR_CLASS).isEmpty();
        this.ownRack = config.get(BrokerSettings.BROKER_RACK);
    }

    /** For a partition that this broker leads: the follower to read instead, or {@link #THIS_BROKER}. */
    int brokerFor(Caller caller, String rack, PartitionState state, long fetchOffset) {
        if (!isEnabled || rack.equals(ownRack)) return THIS_BROKER;
        int follower = followerIn(rack, state, new ClusterView(replicas.image(), caller));
        if (follower == THIS_BROKER) return THIS_BROKER;

        Long earlierOffset = sentAwayAtOffset.put(new Reader(caller, state.topicId(), state.partition()), fetchOffset);
        if (sentAwayAtOffset.size() > MAX_REMEMBERED) {
            sentAwayAtOffset.remove(sentAwayAtOffset.keySet().iterator().next());
        }
        return earlierOffset != null && earlierOffset == fetchOffset ? THIS_BROKER : follower;
    }

    /**
     * The order of replicas differs from one partition to the next, which spreads a rack's readers over its brokers.
     */
    private static int followerIn(String rack, PartitionState state, ClusterView cluster) {
        for (int id : state.replicas()) {
            boolean isFit = id != state.leader() && state.isr().contains(id) && cluster.canReach(id);
            if (isFit && rack.equals(cluster.image().broker(id).rack())) return id;
        }
        return THIS_BROKER;
    }
}
