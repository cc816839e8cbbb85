package spool.replica;

import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.Marker;

/** A marker that is to be written, and who says so. */
public record Verdict(Marker marker, Source source) {
    /** Each at the index of its {@code transactionVersion} on the wire. */
    public enum Source {
        /** Somebody who is ending a stuck transaction by hand. */
        OPERATOR,
        /** The coordinator, for a producer that keeps its epoch from one transaction to the next. */
        SAME_EPOCH,
        /** The coordinator, which has raised the epoch, so that the marker fences the transaction's late writes. */
        NEW_EPOCH
    }

    /**
     * Returns the marker to write, or null if it has been written before.
     *
     * @param epoch the producer's latest in this partition
     * @param lastNumber of the producer's latest marker in this partition
     * @throws ApiException if an operator has acted on old news
     */
    public Marker markerAfter(int epoch, int lastNumber) {
        if (source != Source.OPERATOR) {
            return marker.producerEpoch() > epoch || marker.comesAfter(lastNumber) ? marker : null;
        }
        if (marker.producerEpoch() < epoch) throw new ApiException(ErrorCode.INVALID_PRODUCER_EPOCH, null);
        if (marker.number() < lastNumber) throw new ApiException(ErrorCode.TRANSACTION_COORDINATOR_FENCED, null);
        // It takes no number of its own, or the coordinator's next marker might pass for a repeat.
        return new Marker(marker.producerId(), marker.producerEpoch(), marker.commits(), lastNumber);
    }
}
