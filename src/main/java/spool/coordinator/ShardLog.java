package spool.coordinator;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import spool.config.TopicConfig;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;
import spool.replica.Acks;
import spool.replica.Append;
import spool.replica.Replica;
import spool.replica.Worker;
import spool.runtime.Loop;
import spool.runtime.OncePerTurn;
import spool.runtime.Timer;

/**
 * The records that a shard has replayed but that are not yet committed, and the replies that wait for them.
 *
 * <p>A turn's records make one batch. A batch that the replica refuses, for want of in-sync replicas say, is offered
 * again until the epoch ends. The state is then only ahead of the log, and never different from it.
 */
final class ShardLog {
    private static final int USUAL_MAX_BATCH_BYTES = 512 * 1024;
    private static final int MAX_BACKLOG_BYTES = 16 * 1024 * 1024;
    private static final int RETRY_DELAY_MS = 100;

    /** @param batchCount how many of the shard's batches must be committed first */
    private record Waiter(long batchCount, long deadlineMs, Runnable onCommitted, Consumer<ErrorCode> onFailure) {}

    private final Replica replica;
    private final int leaderEpoch;
    private final int timeoutMs;
    private final Loop loop;
    private final OncePerTurn flush;
    private final Queue<RecordBatch> unappended = new ArrayDeque<>();
    private final Queue<RecordBatch> uncommitted = new ArrayDeque<>();
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private BatchBuilder open; // Null between batches.
    private long batchesBegun;
    private long batchesCommitted;
    private long backlogBytes;
    private Timer retry = Timer.NONE;
    private Timer timeout = Timer.NONE;

    ShardLog(Replica replica, int leaderEpoch, int timeoutMs) {
        this.replica = replica;
        this.leaderEpoch = leaderEpoch;
        this.timeoutMs = timeoutMs;
        this.loop = replica.worker().loop();
        this.flush = new OncePerTurn(loop, this::flush);
    }

    void add(byte[] key, byte[] value) {
        if (open == null) {
            open = new BatchBuilder();
            batchesBegun++;
            flush.request();
        }
        open.add(loop.wallMs(), key, value);
    }

    void allowSplit() {
        if (open != null && open.sizeBytes() >= USUAL_MAX_BATCH_BYTES) seal();
    }

    /** Whether so much awaits a commit that no more work should be taken on. */
    boolean isBackedUp() {
        return backlogBytes > MAX_BACKLOG_BYTES;
    }

    /** Calls one of the two, perhaps at once. After a failure, the records may still be committed. */
    void whenCommitted(Runnable onCommitted, Consumer<ErrorCode> onFailure) {
        if (batchesCommitted == batchesBegun) {
            onCommitted.run();
            return;
        }
        waiters.add(new Waiter(batchesBegun, loop.nowMs() + timeoutMs, onCommitted, onFailure));
        if (timeout == Timer.NONE) timeout = loop.schedule(timeoutMs, this::expireWaiters);
    }

    void onHighWatermark(long highWatermark) {
        while (!uncommitted.isEmpty() && uncommitted.element().nextOffset() <= highWatermark) {
            backlogBytes -= uncommitted.remove().sizeBytes();
            batchesCommitted++;
        }
        while (!waiters.isEmpty() && waiters.element().batchCount <= batchesCommitted) {
            waiters.remove().onCommitted.run();
        }
    }

    void close() {
        open = null;
        unappended.clear();
        retry.cancel();
        timeout.cancel();
        while (!waiters.isEmpty()) waiters.remove().onFailure.accept(ErrorCode.NOT_COORDINATOR);
    }

    private void seal() {
        RecordBatch batch = open.build();
        open = null;
        unappended.add(batch);
        backlogBytes += batch.sizeBytes();
    }

    private void flush() {
        if (open != null) seal();
        // In a later epoch, another broker may have led in between, and written what this state has not seen.
        if (retry != Timer.NONE || !Seat.leadsIn(replica.view(), leaderEpoch)) return;
        while (!unappended.isEmpty()) {
            var offer = new Offer(unappended.element(), timeoutMs);
            replica.append(offer);
            if (!offer.wasAppended()) {
                retry = loop.schedule(RETRY_DELAY_MS, () -> {
                    retry = Timer.NONE;
                    flush.request();
                });
                return;
            }
            uncommitted.add(unappended.remove());
        }
    }

    private void expireWaiters() {
        while (!waiters.isEmpty() && waiters.element().deadlineMs <= loop.nowMs()) {
            waiters.remove().onFailure.accept(ErrorCode.COORDINATOR_NOT_AVAILABLE);
        }
        timeout = waiters.isEmpty()
                ? Timer.NONE
                : loop.schedule(waiters.element().deadlineMs - loop.nowMs(), this::expireWaiters);
    }

    /** Its outcome is read from the high watermark, since a batch that timed out may yet be committed. */
    private record Offer(RecordBatch batch, int timeoutMs) implements Append {
        /** The log stamps a batch as it takes it. */
        boolean wasAppended() {
            return batch.leaderEpoch() != RecordBatch.NO_LEADER_EPOCH;
        }

        @Override
        public RecordBatch batch(Worker worker, TopicConfig config) {
            return batch;
        }

        @Override
        public Acks acks() {
            return Acks.ALL;
        }

        @Override
        public void onStored(Stored stored) {}

        @Override
        public void onRefused(ApiException reason) {}
    }
}
