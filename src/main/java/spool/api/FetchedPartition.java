package spool.api;

import java.util.UUID;
import java.util.function.Consumer;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch.PartitionQuery;
import spool.protocol.Fetch.PartitionResult;
import spool.replica.Replica;
import spool.replica.ReplicaView;
import spool.replica.Warmer;
import spool.replica.Watch;
import spool.runtime.Loop;

/** One partition of a fetch session: what the consumer asks of it, what was last found, and what it was last told. */
final class FetchedPartition {
    /** A request gives either the name or the id, and leaves the other at its default. */
    record Key(String topic, UUID topicId, int partition) {
        boolean hasSameTopic(Key other) {
            return topic.equals(other.topic) && topicId.equals(other.topicId);
        }
    }

    private final Key key;
    private final Watch watch;
    private final Warmer warmer;
    private PartitionQuery query;
    private PartitionResult result;
    private PartitionResult reported;
    private boolean hasMore;
    private Replica replica;
    private ReplicaView seen;

    FetchedPartition(Key key, Loop loop, Consumer<FetchedPartition> onChange) {
        this.key = key;
        this.watch = new Watch(loop, () -> onChange.accept(this));
        this.warmer = new Warmer(loop, () -> onChange.accept(this));
    }

    Key key() {
        return key;
    }

    Warmer warmer() {
        return warmer;
    }

    PartitionQuery query() {
        return query;
    }

    void setQuery(PartitionQuery newQuery) {
        query = newQuery;
    }

    /** @param more whether records that could have been sent were left out, for lack of room */
    void found(Replica from, ReplicaView view, PartitionResult newResult, boolean more) {
        replica = from;
        seen = view;
        result = newResult;
        hasMore = more;
    }

    void failed(PartitionResult error) {
        found(null, null, error, false);
    }

    PartitionResult result() {
        return result;
    }

    /** Whether waiting would not improve the answer. */
    boolean isUrgent() {
        return hasMore || isRefused();
    }

    private boolean isRefused() {
        return result.errorCode() != ErrorCode.NONE
                || result.divergingEpoch().epoch() >= 0
                || result.preferredReadReplica() != RackReading.THIS_BROKER;
    }

    boolean hasNews() {
        return reported == null
                || result.records().sizeBytes() > 0
                || isRefused()
                || result.errorCode() != reported.errorCode()
                || result.highWatermark() != reported.highWatermark()
                || result.lastStableOffset() != reported.lastStableOffset()
                || result.logStartOffset() != reported.logStartOffset();
    }

    boolean isQuiet() {
        return !hasMore && !hasNews() && !warmer.isLoading();
    }

    PartitionResult report() {
        reported = result;
        return result;
    }

    void watch() {
        if (replica != null) watch.awaitCommit(replica, seen);
    }

    void stopWatching() {
        watch.cancel();
    }
}
