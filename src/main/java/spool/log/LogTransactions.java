package spool.log;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import spool.log.LogCheckpoint.TransactionSpan;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.Marker;
import spool.record.RecordBatch;

/**
 * The transactions in one log: which are open, which have a marker that may yet be truncated, and each producer's last
 * marker. Like {@link ProducerStates}, it follows from the batches alone.
 */
public final class LogTransactions {
    private static final long OPEN = TransactionSpan.DEFAULT.markerOffset();

    /**
     * Oldest first: a producer's latest transaction with a committed marker, and all since. Only the last can be open.
     */
    private final Map<Long, List<TransactionSpan>> byProducer = new HashMap<>();

    /** The first offsets of the transactions that are open, and of those that also have no committed marker. */
    private final SortedSet<Long> openOffsets = new TreeSet<>();

    private final SortedSet<Long> unstableOffsets = new TreeSet<>();

    /** Those with a marker that is not committed, in the markers' order. */
    private final Queue<TransactionSpan> closing = new ArrayDeque<>(0);

    LogTransactions(List<TransactionSpan> spans, long highWatermark) {
        for (TransactionSpan span : spans) historyOf(span.producerId()).add(span);
        spans.stream()
                .sorted(Comparator.comparingLong(TransactionSpan::markerOffset))
                .forEach(this::track);
        onHighWatermark(highWatermark);
    }

    /** Takes a transactional batch, and returns the transaction that it aborts, or null. */
    AbortedTransaction record(RecordBatch batch, long wallMs, long highWatermark) {
        TransactionSpan open = openSpanOf(batch.producerId());
        if (!batch.isControl()) {
            if (open == null) add(spanFrom(batch, wallMs), highWatermark);
            return null;
        }
        Marker marker = Marker.in(batch);
        if (marker == null) return null;
        if (open != null) {
            historyOf(open.producerId()).remove(open);
            openOffsets.remove(open.firstOffset());
        }
        add(
                (open != null ? open : spanFrom(batch, wallMs))
                        .withMarkerOffset(batch.baseOffset())
                        .withMarkerEpoch(marker.producerEpoch())
                        .withMarkerNumber(marker.number())
                        .withWallMs(wallMs),
                highWatermark);
        if (open == null || marker.commits()) return null;
        long stableOffset = openOffsets.isEmpty() ? batch.nextOffset() : openOffsets.first();
        return new AbortedTransaction(open.producerId(), open.firstOffset(), batch.baseOffset(), stableOffset);
    }

    private static TransactionSpan spanFrom(RecordBatch first, long wallMs) {
        return TransactionSpan.DEFAULT
                .withProducerId(first.producerId())
                .withEpoch(first.producerEpoch())
                .withFirstOffset(first.baseOffset())
                .withWallMs(wallMs);
    }

    private void add(TransactionSpan span, long highWatermark) {
        List<TransactionSpan> history = historyOf(span.producerId());
        int obsolete = 0;
        while (obsolete + 1 < history.size() && history.get(obsolete + 1).markerOffset() < highWatermark) obsolete++;
        history.subList(0, obsolete).clear();
        history.add(span);
        track(span);
    }

    private void track(TransactionSpan span) {
        unstableOffsets.add(span.firstOffset());
        if (span.markerOffset() == OPEN) {
            openOffsets.add(span.firstOffset());
        } else {
            closing.add(span);
        }
    }

    void onHighWatermark(long highWatermark) {
        while (!closing.isEmpty() && closing.element().markerOffset() < highWatermark) {
            unstableOffsets.remove(closing.remove().firstOffset());
        }
    }

    /** Where the first transaction begins whose end is not committed. */
    long firstUnstableOffset() {
        return unstableOffsets.isEmpty() ? Long.MAX_VALUE : unstableOffsets.first();
    }

    /** @throws ApiException if a marker has fenced the batch, or if it would slip out of its producer's transaction */
    void admit(RecordBatch batch) {
        if (byProducer.isEmpty()) return;
        TransactionSpan ended = lastEndedBy(batch.producerId());
        if (batch.producerEpoch() < ended.markerEpoch()) throw ProducerStates.fenced(batch, ended.markerEpoch());
        if (!batch.isTransactional() && openSpanOf(batch.producerId()) != null) {
            throw new ApiException(
                    ErrorCode.INVALID_TXN_STATE,
                    "Producer " + batch.producerId() + " has a transaction open, and this batch is not in it");
        }
    }

    /** Null if the producer has no transaction open. */
    public TransactionSpan openSpanOf(long producerId) {
        List<TransactionSpan> history = byProducer.get(producerId);
        TransactionSpan last = history == null ? null : history.get(history.size() - 1);
        return last != null && last.markerOffset() == OPEN ? last : null;
    }

    /** The span with the producer's latest marker. With no such marker, its fields are all -1. */
    public TransactionSpan lastEndedBy(long producerId) {
        List<TransactionSpan> history = byProducer.getOrDefault(producerId, List.of());
        int index = history.size() - (openSpanOf(producerId) == null ? 1 : 2);
        return index < 0 ? TransactionSpan.DEFAULT : history.get(index);
    }

    /** What is left when the log is cut. A transaction that loses its marker is open again. */
    LogTransactions before(long offset, long highWatermark) {
        List<TransactionSpan> kept = snapshot().stream()
                .filter(span -> span.firstOffset() < offset)
                .map(span -> span.markerOffset() < offset ? span : span.withMarkerOffset(OPEN))
                .toList();
        return new LogTransactions(kept, highWatermark);
    }

    void forgetSilentSince(long wallMs) {
        byProducer.values().removeIf(history -> {
            TransactionSpan last = history.get(history.size() - 1);
            return last.wallMs() < wallMs && !unstableOffsets.contains(last.firstOffset());
        });
    }

    Set<Long> producerIds() {
        return byProducer.keySet();
    }

    List<TransactionSpan> snapshot() {
        var spans = new ArrayList<TransactionSpan>();
        byProducer.values().forEach(spans::addAll);
        return spans;
    }

    private List<TransactionSpan> historyOf(long producerId) {
        return byProducer.computeIfAbsent(producerId, id -> new ArrayList<>(2));
    }
}
