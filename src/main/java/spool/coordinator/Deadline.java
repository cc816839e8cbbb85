package spool.coordinator;

import spool.runtime.Timer;

/** A shard's timer that can be set again and again, such as the end of a member's session. */
public final class Deadline {
    private final Shard<?, ?> shard;
    private final Runnable expire;
    private Timer timer = Timer.NONE;

    public Deadline(Shard<?, ?> shard, Runnable onExpiry) {
        this.shard = shard;
        this.expire = () -> {
            timer = Timer.NONE;
            onExpiry.run();
        };
    }

    public void set(long delayMs) {
        timer.cancel();
        timer = shard.schedule(delayMs, expire);
    }

    public void setUnlessSet(long delayMs) {
        if (!isSet()) set(delayMs);
    }

    public boolean isSet() {
        return timer != Timer.NONE;
    }

    public void cancel() {
        timer.cancel();
        timer = Timer.NONE;
    }
}
