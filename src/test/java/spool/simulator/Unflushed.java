package spool.simulator;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The changes to one file or directory that may not be on the device yet, oldest first.
 *
 * <p>Each has two times: when it was made, and when a flush that covers it ends. Either can lie in the future, since a
 * thread runs on past a flush within its step. A power cut sorts them into three: durable, at risk, and never made.
 */
final class Unflushed<C> {
    private record Made<C>(C change, long atUs) {}

    private record Flush<C>(List<Made<C>> covered, long endUs) {}

    private final Consumer<C> makeDurable;
    private final Deque<Flush<C>> flushes = new ArrayDeque<>(2);
    private List<Made<C>> dirty = new ArrayList<>();
    private long latestUs;

    Unflushed(Consumer<C> makeDurable) {
        this.makeDurable = makeDurable;
    }

    /** A change is never older than those that it builds on. */
    void add(C change, long atUs) {
        latestUs = Math.max(latestUs, atUs);
        dirty.add(new Made<>(change, latestUs));
    }

    /** Starts a flush and returns when it ends, which is after all that it covers, and after earlier flushes. */
    long flush(long startUs, long durationUs) {
        long endUs = Math.max(startUs, latestUs) + durationUs;
        if (!flushes.isEmpty()) endUs = Math.max(endUs, flushes.getLast().endUs());
        flushes.add(new Flush<>(dirty, endUs));
        dirty = new ArrayList<>();
        return endUs;
    }

    void finishFlushesBy(long nowUs) {
        while (!flushes.isEmpty() && flushes.getFirst().endUs() <= nowUs) {
            for (Made<C> made : flushes.removeFirst().covered()) makeDurable.accept(made.change());
        }
    }

    void forget(Predicate<C> doomed) {
        dirty.removeIf(made -> doomed.test(made.change()));
    }

    /** Empties the list, and returns the changes that a power cut at this time puts at risk. */
    List<C> takeAtRisk(long cutUs) {
        finishFlushesBy(cutUs);
        var pending = new ArrayList<Made<C>>();
        for (Flush<C> flush : flushes) pending.addAll(flush.covered());
        pending.addAll(dirty);
        flushes.clear();
        dirty.clear();
        latestUs = 0;
        return pending.stream()
                .filter(made -> made.atUs() <= cutUs)
                .map(Made::change)
                .toList();
    }
}
