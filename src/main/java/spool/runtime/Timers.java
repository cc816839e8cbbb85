package spool.runtime;

import java.util.Arrays;

/** A loop's timers, in a heap ordered by deadline and then by age. Cancelling removes a timer at once. */
final class Timers {
    private Entry[] heap = new Entry[16];
    private int size;
    private long created;

    Timer add(long deadlineMs, Runnable task) {
        if (size == heap.length) heap = Arrays.copyOf(heap, size * 2);
        var entry = new Entry(deadlineMs, created++, task);
        siftUp(entry, size++);
        return entry;
    }

    long nextDeadlineMs() {
        return size == 0 ? Long.MAX_VALUE : heap[0].deadlineMs;
    }

    /** Timers set by these tasks wait for the next call, so a task that sets itself again can't hold the loop. */
    void runDue(long nowMs) {
        long createdBefore = created;
        while (size > 0 && heap[0].deadlineMs <= nowMs && heap[0].age < createdBefore) {
            Entry due = heap[0];
            due.cancel();
            due.task.run();
        }
    }

    private void removeAt(int index) {
        Entry last = heap[--size];
        heap[size] = null;
        if (index == size) return;
        siftDown(last, index);
        if (last.index == index) siftUp(last, index);
    }

    private void siftUp(Entry entry, int from) {
        int index = from;
        while (index > 0 && entry.precedes(heap[(index - 1) / 2])) {
            place(heap[(index - 1) / 2], index);
            index = (index - 1) / 2;
        }
        place(entry, index);
    }

    private void siftDown(Entry entry, int from) {
        int index = from;
        for (int child = 2 * index + 1; child < size; child = 2 * index + 1) {
            if (child + 1 < size && heap[child + 1].precedes(heap[child])) child++;
            if (entry.precedes(heap[child])) break;
            place(heap[child], index);
            index = child;
        }
        place(entry, index);
    }

    private void place(Entry entry, int index) {
        heap[index] = entry;
        entry.index = index;
    }

    private final class Entry implements Timer {
        private static final int REMOVED = -1;

        private final long deadlineMs;
        private final long age;
        private final Runnable task;
        private int index;

        Entry(long deadlineMs, long age, Runnable task) {
            this.deadlineMs = deadlineMs;
            this.age = age;
            this.task = task;
        }

        boolean precedes(Entry other) {
            return deadlineMs != other.deadlineMs ? deadlineMs < other.deadlineMs : age < other.age;
        }

        @Override
        public void cancel() {
            if (index == REMOVED) return;
            removeAt(index);
            index = REMOVED;
        }
    }
}
