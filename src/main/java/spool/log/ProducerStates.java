package spool.log;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import spool.log.LogCheckpoint.ProducerBatch;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.RecordBatch;

/**
 * Each idempotent producer's latest batches in one log, so that a retry is stored once and nothing is stored out of
 * order. It follows from the batches alone, which is how recovery rebuilds it.
 */
public final class ProducerStates {
    /** A producer has at most this many batches in flight to a partition, so it can retry no older one. */
    private static final int BATCHES_KEPT = 5;

    private final Map<Long, List<ProducerBatch>> byProducer = new HashMap<>();

    private long highestForgottenId;

    ProducerStates(LogCheckpoint checkpoint) {
        for (ProducerBatch batch : checkpoint.producerBatches()) {
            historyOf(batch.producerId()).add(batch);
        }
        highestForgottenId = checkpoint.highestForgottenProducerId();
    }

    /**
     * Returns the stored batch that this one repeats, or null if it is the next one.
     *
     * @param mayBeOvertaken whether an unknown producer's first batch may have been refused, or lost with a leader
     * @throws ApiException if it is neither
     */
    public ProducerBatch admit(RecordBatch batch, boolean mayBeOvertaken) {
        if (!batch.hasProducerId()) return null;
        List<ProducerBatch> history = byProducer.get(batch.producerId());
        if (history == null) {
            // A producer that has expired may go on from any sequence. But accepting a new one's second batch would
            // lock
            // out its first, which is on its way again.
            if (mayBeOvertaken && batch.producerId() > highestForgottenId) requireSequence(batch, 0);
            return null;
        }
        ProducerBatch last = history.get(history.size() - 1);
        if (batch.producerEpoch() < last.epoch()) {
            throw new ApiException(
                    ErrorCode.INVALID_PRODUCER_EPOCH,
                    "Producer " + batch.producerId() + " has moved on from epoch " + batch.producerEpoch() + " to "
                            + last.epoch());
        }
        int expected = batch.producerEpoch() > last.epoch() ? 0 : RecordBatch.sequenceAfter(last.lastSequence(), 1);
        if (batch.baseSequence() == expected) return null;
        for (ProducerBatch stored : history.subList(Math.max(0, history.size() - BATCHES_KEPT), history.size())) {
            if (repeats(batch, stored)) return stored;
        }
        requireSequence(batch, expected);
        return null;
    }

    private static boolean repeats(RecordBatch batch, ProducerBatch stored) {
        return stored.epoch() == batch.producerEpoch()
                && stored.firstSequence() == batch.baseSequence()
                && stored.lastSequence() == batch.lastSequence();
    }

    private static void requireSequence(RecordBatch batch, int expected) {
        if (batch.baseSequence() == expected) return;
        throw new ApiException(
                ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
                "Producer " + batch.producerId() + " sent sequence " + batch.baseSequence() + ", but " + expected
                        + " is next");
    }

    void record(RecordBatch batch, long wallMs, long highWatermark) {
        if (!batch.hasProducerId()) return;
        List<ProducerBatch> history = historyOf(batch.producerId());
        // Batches above the high watermark may yet be truncated, so they do not count among those kept.
        while (history.size() > BATCHES_KEPT && history.get(BATCHES_KEPT).lastOffset() < highWatermark) {
            history.remove(0);
        }
        history.add(new ProducerBatch(
                batch.producerId(),
                batch.producerEpoch(),
                batch.baseSequence(),
                batch.lastSequence(),
                batch.baseOffset(),
                batch.lastOffset(),
                batch.maxTimestamp(),
                wallMs));
    }

    void forgetSilentSince(long wallMs) {
        for (var histories = byProducer.values().iterator(); histories.hasNext(); ) {
            List<ProducerBatch> history = histories.next();
            ProducerBatch last = history.get(history.size() - 1);
            if (last.appendedWallMs() >= wallMs) continue;
            highestForgottenId = Math.max(highestForgottenId, last.producerId());
            histories.remove();
        }
    }

    void truncateTo(long offset) {
        byProducer.values().forEach(history -> history.removeIf(batch -> batch.baseOffset() >= offset));
        byProducer.values().removeIf(List::isEmpty);
    }

    long highestForgottenId() {
        return highestForgottenId;
    }

    List<ProducerBatch> snapshot() {
        var batches = new ArrayList<ProducerBatch>();
        byProducer.values().forEach(batches::addAll);
        return batches;
    }

    private List<ProducerBatch> historyOf(long producerId) {
        return byProducer.computeIfAbsent(producerId, id -> new ArrayList<>(BATCHES_KEPT));
    }
}
