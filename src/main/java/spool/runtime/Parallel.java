package spool.runtime;

import java.util.Collection;
import java.util.Iterator;
import java.util.List;

/** Runs many jobs that finish later, a few at a time. Start it, and finish each job, on one loop. */
public final class Parallel<T> {
    /** Does something to one item, and then runs {@code onDone} in a later task. */
    public interface Job<T> {
        void start(T item, Runnable onDone);
    }

    private final Iterator<T> items;
    private final Job<T> job;
    private final Runnable onAllDone;
    private int running;

    private Parallel(Iterator<T> items, Job<T> job, Runnable onAllDone) {
        this.items = items;
        this.job = job;
        this.onAllDone = onAllDone;
    }

    public static <T> void forEach(Collection<T> items, int atOnce, Job<T> job, Runnable onAllDone) {
        var all = new Parallel<>(List.copyOf(items).iterator(), job, onAllDone);
        if (items.isEmpty()) onAllDone.run();
        for (int i = 0; i < atOnce && all.items.hasNext(); i++) all.startNext();
    }

    private void startNext() {
        running++;
        job.start(items.next(), this::onOneDone);
    }

    private void onOneDone() {
        running--;
        if (items.hasNext()) {
            startNext();
        } else if (running == 0) {
            onAllDone.run();
        }
    }
}
