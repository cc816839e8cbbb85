package spool.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import spool.compress.Compression;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.record.RecordBatch;

/**
 * One partition's batches that have no outcome yet, oldest first, and the rules that keep them in order.
 *
 * <p>Several may be in flight only while all is well: they are numbered, the leader knows our numbering and so will
 * refuse a gap, and none is a retry. After any failure we wait for the rest to come back, and then resend one at a
 * time. A retry is therefore always among the last five batches that a broker remembers.
 */
final class PartitionQueue {
    final TopicPartition partition;
    final Backoff backoff;
    ApiError lastError = ApiError.NONE;

    private final Deque<ProducerBatch> batches = new ArrayDeque<>();
    private int inFlight;
    private int inFlightBrokerId;
    private boolean isPipelining;
    private int batchLimitBytes;
    private int lastBatchBytes;

    private Identities.Identity identity;
    private int nextSequence;

    PartitionQueue(TopicPartition partition, ProducerConfig config) {
        this.partition = partition;
        this.backoff = new Backoff(config.client);
        this.batchLimitBytes = config.batchBytes;
    }

    /** Returns the bytes by which the queue grew. */
    int append(ProducerRecord record, long timestamp, SendCallback callback, long nowMs) {
        ProducerBatch last = batches.peekLast();
        if (last != null) {
            int before = last.plainBytes();
            if (last.tryAppend(record, timestamp, callback, batchLimitBytes)) return last.plainBytes() - before;
            lastBatchBytes = before;
        }
        // A busy partition's next batch will be about as large as its last; a quiet one's should not claim that much.
        var batch = new ProducerBatch(nowMs, Math.min(batchLimitBytes, 2 * lastBatchBytes));
        batch.tryAppend(record, timestamp, callback, batchLimitBytes);
        batches.add(batch);
        return batch.plainBytes();
    }

    ProducerBatch oldest() {
        return batches.peekFirst();
    }

    ProducerBatch newest() {
        return batches.peekLast();
    }

    boolean isFull(ProducerBatch batch) {
        return batch != newest() || batch.plainBytes() >= batchLimitBytes;
    }

    /** The batch that may go to this broker next, or null. */
    ProducerBatch next(int brokerId) {
        if (inFlight == 0) return oldest();
        if (!isPipelining || brokerId != inFlightBrokerId || oldest().attempts > 1) return null;
        for (ProducerBatch batch : batches) {
            if (!batch.isInFlight) return batch;
        }
        return null;
    }

    /** Gives a sealed batch its sequence, unless it has one. */
    void number(RecordBatch batch, Identities.Identity current, boolean isTransactional) {
        // An idempotent producer raises its epoch for one partition at a time, and a transactional one for all.
        if (identity == null || isTransactional && !identity.equals(current)) {
            identity = current;
            nextSequence = 0;
        }
        if (batch.producerId() != identity.id() || batch.producerEpoch() != identity.epoch()) {
            batch.stampProducer(identity.id(), identity.epoch(), nextSequence, isTransactional);
            nextSequence = RecordBatch.sequenceAfter(nextSequence, batch.recordCount());
        }
    }

    /**
     * The leader refused our oldest batch for its sequence: one before it failed for good, or the leader forgot us. So
     * neither it nor any after it was written, and it is safe to number them all anew.
     */
    boolean renumber(Identities ids) {
        if (!ids.retire(identity)) return false;
        identity = null;
        return true;
    }

    void onSent(ProducerBatch batch, int brokerId) {
        batch.attempts++;
        batch.isInFlight = true;
        inFlight++;
        inFlightBrokerId = brokerId;
    }

    void onReturned(ProducerBatch batch, ApiError outcome) {
        batch.isInFlight = false;
        inFlight--;
        isPipelining = !outcome.isError() && identity != null && batch == oldest();
        // A gap is only the echo of an earlier failure, which is the one worth reporting.
        if (outcome.code() != ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER) lastError = outcome;
    }

    /** Replaces the oldest batch with its halves. Returns the bytes by which the queue grew. */
    int splitOldest(Compression compression) {
        ProducerBatch whole = batches.removeFirst();
        List<ProducerBatch> halves = whole.split(compression);
        batches.addFirst(halves.get(1));
        batches.addFirst(halves.get(0));
        batchLimitBytes = Math.min(batchLimitBytes, whole.plainBytes() / 2);
        return halves.get(0).plainBytes() + halves.get(1).plainBytes() - whole.plainBytes();
    }

    void remove(ProducerBatch batch) {
        batch.isInFlight = false;
        batches.remove(batch);
    }
}
