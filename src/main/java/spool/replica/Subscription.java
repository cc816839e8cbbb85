package spool.replica;

import spool.protocol.ReplicaFetch;
import spool.protocol.ReplicaReport;
import spool.runtime.Loop;

/** One stretch of copying a partition from its leader. Whatever arrives for one that is over is ignored. */
final class Subscription {
    final FollowerReplica follower;
    final Loop owner;
    final int leaderId;
    final ReplicaReport.Start start;

    /** Given by the {@link Fetcher}, and only for its thread. */
    int handle;

    Subscription(FollowerReplica follower, Loop owner, int leaderId, ReplicaReport.Start start) {
        this.follower = follower;
        this.owner = owner;
        this.leaderId = leaderId;
        this.start = start;
    }

    void end(ReplicaFetch.Ending ending) {
        owner.execute(() -> follower.onEnding(this, ending));
    }
}
