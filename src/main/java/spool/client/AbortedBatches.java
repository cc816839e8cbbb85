package spool.client;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import spool.protocol.Fetch;
import spool.record.Marker;
import spool.record.RecordBatch;

/** Tells which of one fetch's batches belong to aborted transactions. It must be shown each batch, in order. */
final class AbortedBatches {
    private final Queue<Fetch.AbortedTransaction> notBegun =
            new PriorityQueue<>(Comparator.comparingLong(Fetch.AbortedTransaction::firstOffset));
    private final Set<Long> abortingProducers = new HashSet<>();

    AbortedBatches(List<Fetch.AbortedTransaction> listed) {
        notBegun.addAll(listed);
    }

    boolean includes(RecordBatch batch) {
        while (!notBegun.isEmpty() && notBegun.element().firstOffset() <= batch.lastOffset()) {
            abortingProducers.add(notBegun.remove().producerId());
        }
        if (!batch.isTransactional() || !abortingProducers.contains(batch.producerId())) return false;
        Marker marker = Marker.in(batch);
        if (marker != null && !marker.commits()) abortingProducers.remove(batch.producerId());
        return true;
    }
}
