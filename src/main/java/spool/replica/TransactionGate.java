package spool.replica;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import spool.protocol.ErrorCode;

/**
 * Holds a transaction's first write to a partition until the coordinator has promised a marker. Without that promise,
 * a write that came after its transaction's end would open another that nobody ever closes (KIP-890).
 *
 * <p>The producer's later writes queue behind it. Markers never do.
 */
public final class TransactionGate {
    /** Exactly one of {@link #proceed} and {@link #refuse} is called. */
    public interface Write {
        /** False if the transaction is already open here, or if the write will store nothing anyway. */
        boolean opensTransaction();

        void enlist(Consumer<ErrorCode> onAnswer);

        void proceed();

        void refuse(ErrorCode error);
    }

    private static final class Line {
        private final Queue<Write> writes = new ArrayDeque<>(2);
        private boolean isAnswerStale;
    }

    private final Map<Long, Line> byProducer = new LinkedHashMap<>();

    public void pass(long producerId, Write write) {
        Line line = byProducer.computeIfAbsent(producerId, id -> new Line());
        line.writes.add(write);
        if (line.writes.size() == 1) advance(producerId, line);
    }

    private void advance(long producerId, Line line) {
        while (!line.writes.isEmpty() && !line.writes.element().opensTransaction()) {
            line.writes.remove().proceed();
        }
        if (line.writes.isEmpty()) {
            byProducer.remove(producerId);
        } else {
            line.isAnswerStale = false;
            line.writes.element().enlist(error -> onAnswer(producerId, line, error));
        }
    }

    private void onAnswer(long producerId, Line line, ErrorCode error) {
        if (byProducer.get(producerId) != line) return;
        if (error != ErrorCode.NONE) {
            line.writes.remove().refuse(error);
        } else if (!line.isAnswerStale) {
            line.writes.remove().proceed();
        }
        advance(producerId, line);
    }

    /** The marker that the coordinator is about to promise may be this one. If it has a new epoch, that will show. */
    public void onMarkerWritten(Verdict verdict) {
        Line line = byProducer.get(verdict.marker().producerId());
        if (line != null && verdict.source() != Verdict.Source.NEW_EPOCH) line.isAnswerStale = true;
    }

    void refuseAll(ErrorCode error) {
        List<Line> lines = List.copyOf(byProducer.values());
        byProducer.clear();
        for (Line line : lines) line.writes.forEach(write -> write.refuse(error));
    }
}
