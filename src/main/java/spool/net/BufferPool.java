package spool.net;

import static spool.runtime.Invariants.check;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Direct buffers in powers of two, lent under one byte budget.
 *
 * <p>At the budget's limit readers are refused, and told when to ask again. One of them at a time may overdraw, since
 * half-read frames could otherwise hold the whole budget and wait for each other for ever.
 *
 * <p>Reactors borrow and workers give back, so this class has a lock. It is taken for each buffer, not each request.
 */
public final class BufferPool {
    static final int SMALLEST_BYTES = 1024;

    /** Larger frames are rare, and go on the heap, where the collector feels their weight. */
    static final int LARGEST_POOLED_BYTES = 4 * 1024 * 1024;

    /** Whoever reads one connection. */
    interface Borrower {
        /** Called on any thread, after a refusal. */
        void onBudgetFreed();
    }

    private final long budgetBytes;
    private final List<Deque<ByteBuffer>> spareBySize = new ArrayList<>();
    private final Set<Borrower> refused = new LinkedHashSet<>();
    private long lentBytes;
    private long spareBytes;
    private Borrower overdrawn;

    public BufferPool(long budgetBytes) {
        this.budgetBytes = budgetBytes;
        for (int size = SMALLEST_BYTES; size <= LARGEST_POOLED_BYTES; size *= 2) spareBySize.add(new ArrayDeque<>());
    }

    /** Returns null if the budget is spent. */
    synchronized Buffer borrow(int sizeBytes, Borrower borrower) {
        int capacity = capacityFor(sizeBytes);
        if (lentBytes + capacity > budgetBytes && overdrawn != borrower) {
            if (overdrawn != null || lentBytes > budgetBytes) {
                refused.add(borrower);
                return null;
            }
            overdrawn = borrower;
        }
        return lend(capacity, capacity, overdrawn == borrower);
    }

    /** The smallest buffer, free of charge, so that a full budget never holds up a heartbeat. One for a connection. */
    synchronized Buffer borrowAllowance() {
        return lend(SMALLEST_BYTES, 0, false);
    }

    /** The borrower has finished its frame, or gone. */
    synchronized void settle(Borrower borrower) {
        refused.remove(borrower);
        if (overdrawn != borrower) return;
        overdrawn = null;
        wakeRefused();
    }

    public synchronized long lentBytes() {
        return lentBytes;
    }

    private Buffer lend(int capacity, int chargedBytes, boolean isOverdraft) {
        lentBytes += chargedBytes;
        if (capacity > LARGEST_POOLED_BYTES) {
            return new Buffer(ByteBuffer.allocate(capacity), chargedBytes, isOverdraft);
        }
        ByteBuffer spare = spares(capacity).pollFirst();
        if (spare != null) spareBytes -= capacity;
        return new Buffer(spare != null ? spare : ByteBuffer.allocateDirect(capacity), chargedBytes, isOverdraft);
    }

    private synchronized void giveBack(ByteBuffer bytes, int chargedBytes) {
        lentBytes -= chargedBytes;
        if (bytes.isDirect()) {
            // Last in, first out: the buffer that was just used is still in the processor's cache.
            spares(bytes.capacity()).addFirst(bytes);
            spareBytes += bytes.capacity();
            if (spareBytes > budgetBytes + LARGEST_POOLED_BYTES) dropSparesUnlike(bytes);
        }
        wakeRefused();
    }

    /** The sizes in demand have changed. */
    private void dropSparesUnlike(ByteBuffer wanted) {
        spareBySize.forEach(Deque::clear);
        spares(wanted.capacity()).add(wanted);
        spareBytes = wanted.capacity();
    }

    private void wakeRefused() {
        if (refused.isEmpty() || lentBytes > budgetBytes) return;
        refused.forEach(Borrower::onBudgetFreed);
        refused.clear();
    }

    private Deque<ByteBuffer> spares(int capacity) {
        return spareBySize.get(Integer.numberOfTrailingZeros(capacity / SMALLEST_BYTES));
    }

    private static int capacityFor(int sizeBytes) {
        if (sizeBytes > LARGEST_POOLED_BYTES) return sizeBytes;
        return Math.max(SMALLEST_BYTES, Integer.highestOneBit(sizeBytes - 1) << 1);
    }

    /** A buffer on loan. It goes back when its reader and all the frames in it have let go. */
    final class Buffer {
        private final ByteBuffer bytes;
        private final int chargedBytes;
        private final boolean isOverdraft;
        private final AtomicInteger holders = new AtomicInteger(1);

        private Buffer(ByteBuffer bytes, int chargedBytes, boolean isOverdraft) {
            this.isOverdraft = isOverdraft;
            this.bytes = bytes.clear();
            this.chargedBytes = chargedBytes;
        }

        ByteBuffer bytes() {
            return bytes;
        }

        boolean isOverdraft() {
            return isOverdraft;
        }

        void retain() {
            check(holders.getAndIncrement() > 0, "a buffer that was given back is not used again");
        }

        void release() {
            int left = holders.decrementAndGet();
            check(left >= 0, "a buffer is given back once");
            if (left == 0) giveBack(bytes, chargedBytes);
        }
    }
}
