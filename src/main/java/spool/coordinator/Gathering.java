package spool.coordinator;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Collects one answer from each of several threads. Whichever comes last delivers them all, in the order of asking. */
public final class Gathering<T> {
    private final AtomicReferenceArray<T> parts;
    private final AtomicInteger missing;
    private final Consumer<List<T>> onComplete;
    private int handedOut;

    public Gathering(int count, Consumer<List<T>> onComplete) {
        this.parts = new AtomicReferenceArray<>(count);
        this.missing = new AtomicInteger(count);
        this.onComplete = onComplete;
        if (count == 0) onComplete.accept(List.of());
    }

    public Consumer<T> nextPart() {
        int index = handedOut++;
        return part -> {
            parts.set(index, part);
            if (missing.decrementAndGet() > 0) return;
            onComplete.accept(
                    IntStream.range(0, parts.length()).mapToObj(parts::get).toList());
        };
    }

    /** For a part that is itself made of parts. */
    public <U> Gathering<U> nextPartOf(int count, Function<List<U>, T> combine) {
        Consumer<T> part = nextPart();
        return new Gathering<>(count, inner -> part.accept(combine.apply(inner)));
    }
}
