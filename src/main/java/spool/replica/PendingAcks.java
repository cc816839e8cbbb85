package spool.replica;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.runtime.Loop;
import spool.runtime.Timer;

/** Appends that are in the log, and wait for some mark to pass them. One timer serves them all. */
final class PendingAcks {
    private record Pending(Append append, Append.Stored stored, long endOffset, long deadlineMs) {}

    private final Loop loop;
    private final Deque<Pending> waiting = new ArrayDeque<>(0);
    private Timer timer = Timer.NONE;
    private long timerAtMs = Long.MAX_VALUE;

    PendingAcks(Loop loop) {
        this.loop = loop;
    }

    void add(Append append, Append.Stored stored, long endOffset) {
        long deadlineMs = loop.nowMs() + Math.max(append.timeoutMs(), 0);
        waiting.add(new Pending(append, stored, endOffset, deadlineMs));
        wakeBy(deadlineMs);
    }

    void completeUpTo(long offset) {
        while (!waiting.isEmpty() && waiting.element().endOffset <= offset) {
            Pending done = waiting.remove();
            done.append.onStored(done.stored);
        }
    }

    void refuseAll(ApiException reason) {
        while (!waiting.isEmpty()) waiting.remove().append.onRefused(reason);
    }

    private void wakeBy(long deadlineMs) {
        if (deadlineMs >= timerAtMs) return;
        timer.cancel();
        timerAtMs = deadlineMs;
        timer = loop.schedule(deadlineMs - loop.nowMs(), this::expire);
    }

    private void expire() {
        timerAtMs = Long.MAX_VALUE;
        var expired = new ArrayList<Pending>();
        waiting.removeIf(pending -> pending.deadlineMs <= loop.nowMs() && expired.add(pending));
        waiting.forEach(pending -> wakeBy(pending.deadlineMs));
        var reason =
                new ApiException(ErrorCode.REQUEST_TIMED_OUT, "The batch is in the log, but was not committed in time");
        expired.forEach(pending -> pending.append.onRefused(reason));
    }
}
