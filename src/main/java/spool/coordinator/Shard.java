package spool.coordinator;

import java.lang.System.Logger;
import java.util.random.RandomGenerator;
import spool.metadata.MetadataImage;
import spool.runtime.Timer;

/** What a {@link StateMachine} is handed of the world. Use it only on the shard's worker. */
public interface Shard<K, V> {
    /**
     * Replays a record now, and appends it at the end of the turn. What one operation or timer writes is atomic.
     *
     * @param value null for a tombstone
     */
    void write(K key, V value);

    /** Says that what has been written so far may commit without what follows, which keeps batches small. */
    void allowSplit();

    /** The task never runs once this broker has stopped leading the shard. */
    Timer schedule(long delayMs, Runnable task);

    /** Any thread may call this, to bring back the answer to a call. As with a timer, the task may never run. */
    void execute(Runnable task);

    /** Runs the task once all that has been written so far is committed, if this broker still leads by then. */
    void whenCommitted(Runnable task);

    long nowMs();

    long wallMs();

    /** Never older than an image that an earlier leader of this shard acted on. */
    MetadataImage image();

    RandomGenerator random();

    Logger logger();
}
