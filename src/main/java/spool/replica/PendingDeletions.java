package spool.replica;

import java.util.ArrayList;
import java.util.List;
import spool.log.Log;
import spool.log.Retention;
import spool.protocol.ErrorCode;
import spool.runtime.Loop;
import spool.runtime.Timer;

/**
 * A leader's deletions. Each is answered once the new start is durable on every replica that is up, or may be elected.
 */
final class PendingDeletions {
    private static final class Pending {
        private final Deletion deletion;
        private final long offset;
        private Timer deadline;

        Pending(Deletion deletion, long offset) {
            this.deletion = deletion;
            this.offset = offset;
        }
    }

    private final Loop loop;
    private final Log log;
    private final InSyncReplicas inSync;
    private final long epochStartOffset;
    private final List<Pending> waiting = new ArrayList<>(0);

    PendingDeletions(Loop loop, Log log, InSyncReplicas inSync, long epochStartOffset) {
        this.loop = loop;
        this.log = log;
        this.inSync = inSync;
        this.epochStartOffset = epochStartOffset;
    }

    void add(Deletion deletion) {
        ErrorCode error = errorIn(deletion.offset());
        if (error != ErrorCode.NONE) {
            deletion.onRefused().accept(error);
            return;
        }
        long offset = deletion.offset() == Deletion.HIGH_WATERMARK ? log.highWatermark() : deletion.offset();
        var pending = new Pending(deletion, offset);
        pending.deadline = loop.schedule(Math.max(deletion.timeoutMs(), 0), () -> {
            waiting.remove(pending);
            deletion.onRefused().accept(ErrorCode.REQUEST_TIMED_OUT);
        });
        waiting.add(pending);
        if (offset > log.view().startOffset()) log.deleteBefore(offset, () -> {});
        answer();
    }

    private ErrorCode errorIn(long offset) {
        if (log.config().appends().isCompacted() && !Retention.appliesTo(log.config())) {
            return ErrorCode.POLICY_VIOLATION;
        }
        if (offset < Deletion.HIGH_WATERMARK) return ErrorCode.OFFSET_OUT_OF_RANGE;
        if (offset >= 0 && offset <= log.highWatermark()) return ErrorCode.NONE;
        // An earlier leader may have committed more than this one knows yet. The client will ask again.
        if (log.highWatermark() < epochStartOffset) return ErrorCode.LEADER_NOT_AVAILABLE;
        return offset == Deletion.HIGH_WATERMARK ? ErrorCode.NONE : ErrorCode.OFFSET_OUT_OF_RANGE;
    }

    /** Call this after publishing the view, so that whoever is told of the new start can also see it. */
    void answer() {
        if (waiting.isEmpty()) return;
        long lowWatermark = inSync.lowWatermark();
        for (Pending pending : List.copyOf(waiting)) {
            if (pending.offset > lowWatermark) continue;
            waiting.remove(pending);
            pending.deadline.cancel();
            inSync.promiseStart(lowWatermark);
            pending.deletion.onDeleted().accept(lowWatermark);
        }
    }

    void refuseAll() {
        for (Pending pending : waiting) {
            pending.deadline.cancel();
            pending.deletion.onRefused().accept(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        }
        waiting.clear();
    }
}
