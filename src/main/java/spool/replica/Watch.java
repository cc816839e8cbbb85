package spool.replica;

import java.util.Queue;
import spool.runtime.Loop;

/**
 * A wish to hear, once, when a replica's view changes. This is all that a long poll costs while it waits. It belongs to
 * one loop, on which the news arrives, whichever worker owns the replica.
 */
public final class Watch {
    private final Loop loop;
    private final Runnable deliver;
    private Queue<Watch> armedIn;

    public Watch(Loop loop, Runnable onChange) {
        this.loop = loop;
        this.deliver = () -> {
            cancel();
            onChange.run();
        };
    }

    /** For a change of role or of what is committed, since {@code seen}. */
    public void awaitCommit(Replica replica, ReplicaView seen) {
        arm(replica.commitWatches(), replica, seen);
    }

    /** For any new view at all. */
    void awaitChange(Replica replica, ReplicaView seen) {
        arm(replica.changeWatches(), replica, seen);
    }

    private void arm(Queue<Watch> watches, Replica replica, ReplicaView seen) {
        if (armedIn != watches) {
            cancel();
            armedIn = watches;
            watches.add(this);
        }
        // It may have changed between the caller's look and now, with nobody there to tell.
        if (replica.view() != seen) fire();
    }

    /** News that is already on its way still arrives. */
    public void cancel() {
        if (armedIn != null) armedIn.remove(this);
        armedIn = null;
    }

    static void fireAll(Queue<Watch> watches) {
        for (Watch watch = watches.poll(); watch != null; watch = watches.poll()) watch.fire();
    }

    private void fire() {
        loop.execute(deliver);
    }
}
