package spool.log;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/** The buffers that one directory lends to its busiest {@link SegmentFile}s. Any thread may call it. */
final class TailBuffers {
    private final DiskSpace space;
    private final int sizeBytes;
    private final Deque<ByteBuffer> spare = new ArrayDeque<>();
    private long lentBytes;

    /** @param maxJournaledBytes a larger append flushes its own file at once, and so gains nothing by waiting */
    TailBuffers(DiskSpace space, int maxJournaledBytes) {
        this.space = space;
        this.sizeBytes = Integer.highestOneBit(maxJournaledBytes / 2);
    }

    /** Of each buffer. */
    int sizeBytes() {
        return sizeBytes;
    }

    /** Null if no more may be lent. What is buffered has no place on the disk yet, so the reserve must cover it. */
    synchronized ByteBuffer borrow() {
        if (space.isFull() || lentBytes + sizeBytes > space.heldBytes() / 2) return null;
        lentBytes += sizeBytes;
        return spare.isEmpty()
                ? ByteBuffer.allocateDirect(sizeBytes)
                : spare.pop().clear();
    }

    synchronized void giveBack(ByteBuffer buffer) {
        lentBytes -= sizeBytes;
        spare.push(buffer);
    }
}
