package spool.log;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import spool.record.RecordBatch;

/** What one pass of compaction knows of transactions: which were aborted, and which still have a batch in the log. */
final class CompactedTransactions {
    private final LogView view;
    private final long limitOffset;
    private Map<Long, NavigableMap<Long, AbortedTransaction>> aborted; // By producer and marker. Read when needed.
    private Set<Long> producersWithData = new HashSet<>();
    private Set<Long> atSegmentStart = new HashSet<>();

    CompactedTransactions(LogView view, long limitOffset) {
        this.view = view;
        this.limitOffset = limitOffset;
    }

    /** The aborted transaction that a batch or a marker belongs to, or null. */
    AbortedTransaction abortOf(RecordBatch batch) {
        if (!batch.isTransactional()) return null;
        if (aborted == null) readAborted();
        var next = aborted.getOrDefault(batch.producerId(), Collections.emptyNavigableMap())
                .ceilingEntry(batch.baseOffset());
        return next != null && next.getValue().firstOffset() <= batch.baseOffset() ? next.getValue() : null;
    }

    private void readAborted() {
        aborted = new HashMap<>();
        for (AbortedTransaction each :
                view.abortedBetween(view.segments().get(0).baseOffset(), limitOffset)) {
            aborted.computeIfAbsent(each.producerId(), id -> new TreeMap<>()).put(each.markerOffset(), each);
        }
    }

    /** Even an empty batch opens a transaction in a replica that copies it, and so needs its marker. */
    void onKept(RecordBatch data) {
        if (data.isTransactional()) producersWithData.add(data.producerId());
    }

    /** Returns whether any batch is left of the transaction that this marker ends. */
    boolean end(RecordBatch marker) {
        return producersWithData.remove(marker.producerId());
    }

    void startSegment() {
        atSegmentStart = new HashSet<>(producersWithData);
    }

    void restartSegment() {
        producersWithData = new HashSet<>(atSegmentStart);
    }
}
