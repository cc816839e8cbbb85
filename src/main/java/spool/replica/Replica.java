package spool.replica;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import spool.config.TopicConfig;
import spool.log.Log;
import spool.metadata.MetadataRecord.PartitionState;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.replica.ReplicaView.Role;

/** This broker's copy of one partition. Other threads may only read its {@link #view}; the rest is for its worker. */
public final class Replica {
    private final int brokerId;
    private final Worker worker;
    private final Log log;
    private final Queue<Watch> commitWatches = new ConcurrentLinkedQueue<>();
    private PartitionState state;
    private LeaderReplica leader; // Null unless this replica leads.
    private boolean takesAppends = true;
    private boolean isGone;
    private volatile ReplicaView view;

    Replica(int brokerId, Worker worker, Log log, PartitionState state) {
        this.brokerId = brokerId;
        this.worker = worker;
        this.log = log;
        // Requests may find this replica before its worker has heard of it. They should not be turned away meanwhile.
        Role role = state.leader() == brokerId ? Role.LEADER : Role.FOLLOWER;
        view = new ReplicaView(role, state.leaderEpoch(), log.view(), log.highWatermark(), log.endOffset());
        worker.loop().execute(() -> {
            log.listen(this::onChange);
            update(state, log.config());
        });
    }

    public Worker worker() {
        return worker;
    }

    public ReplicaView view() {
        return view;
    }

    /** The batch's buffer must last until the end of this turn. */
    public void append(Append append) {
        try {
            if (leader == null || !takesAppends) throw notLeader();
            leader.append(append);
        } catch (ApiException reason) {
            append.onRefused(reason);
        }
    }

    void update(PartitionState newState, TopicConfig config) {
        if (config != log.config()) log.reconfigure(config);
        takeRole(newState);
        onChange();
    }

    private void takeRole(PartitionState newState) {
        state = newState;
        if (leader != null && leader.leaderEpoch() != state.leaderEpoch()) resign();
        if (leader != null) {
            leader.update(state);
        } else if (state.leader() == brokerId) {
            leader = new LeaderReplica(worker, log, state);
        }
    }

    private void resign() {
        if (leader != null) leader.resign();
        leader = null;
    }

    /** The node is stopping. What has been appended is still flushed and acknowledged. */
    void stopAppends() {
        takesAppends = false;
    }

    void delete() {
        resign();
        isGone = true;
        onChange();
        log.delete();
    }

    private void onChange() {
        if (leader != null) leader.advanceHighWatermark();
        Role role = isGone ? Role.GONE : leader != null ? Role.LEADER : Role.FOLLOWER;
        ReplicaView before = view;
        view = new ReplicaView(
                role,
                state.leaderEpoch(),
                log.view(),
                log.highWatermark(),
                leader == null ? 0 : leader.epochStartOffset());
        boolean isNews = before.highWatermark() != view.highWatermark()
                || before.leaderEpoch() != view.leaderEpoch()
                || before.role() != role;
        if (isNews) Watch.fireAll(commitWatches);
        if (leader != null) leader.answerProducers();
    }

    Queue<Watch> commitWatches() {
        return commitWatches;
    }

    static ApiException notLeader() {
        return new ApiException(ErrorCode.NOT_LEADER_OR_FOLLOWER, null);
    }
}
