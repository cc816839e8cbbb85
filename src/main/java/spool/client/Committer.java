package spool.client;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.runtime.Reactor;

/** Sends a member's commits one at a time, so that a retry can't overtake a later one. */
final class Committer {
    private final Reactor reactor;
    private final MemberConfig config;
    private final GroupOffsets offsets;
    private final Supplier<Generation> generation;
    private final Deque<Commit> queue = new ArrayDeque<>();
    /** What the coordinator has for the partitions that we own. It need not be told again. */
    private final Map<TopicPartition, Position> stored = new HashMap<>();

    private record Commit(Map<TopicPartition, Position> positions, CompletableFuture<Void> outcome) {}

    Committer(Reactor reactor, MemberConfig config, GroupOffsets offsets, Supplier<Generation> generation) {
        this.reactor = reactor;
        this.config = config;
        this.offsets = offsets;
        this.generation = generation;
    }

    /** Completes after every earlier commit has, even if there is nothing to send. */
    CompletableFuture<Void> commit(Map<TopicPartition, Position> positions) {
        var commit = new Commit(positions, new CompletableFuture<>());
        queue.add(commit);
        if (queue.size() == 1) send(commit);
        return commit.outcome();
    }

    boolean isIdle() {
        return queue.isEmpty();
    }

    void forget(Set<TopicPartition> released) {
        released.forEach(stored::remove);
    }

    /** Positions from before a membership ended must never go out under the next one's generation. */
    void abandonAll(ApiException failure) {
        List<Commit> abandoned = List.copyOf(queue);
        queue.clear();
        stored.clear();
        abandoned.forEach(commit -> commit.outcome().completeExceptionally(failure));
    }

    private void send(Commit commit) {
        if (queue.peek() != commit) return;
        var changed = new TreeMap<>(commit.positions());
        changed.entrySet().removeIf(each -> each.getValue().equals(stored.get(each.getKey())));
        forget(changed.keySet()); // A commit that fails may have been stored all the same.
        CompletableFuture<Void> answer = changed.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : offsets.commit(changed, generation.get(), config.instanceId);
        Futures.whenDone(reactor, answer, (nothing, failure) -> onAnswer(commit, failure));
    }

    private void onAnswer(Commit commit, ApiException failure) {
        if (queue.peek() != commit) return;
        if (failure != null && failure.error().code() == ErrorCode.STALE_MEMBER_EPOCH) {
            // A heartbeat has raised our epoch. Its response brings the new one, or the news that we are out.
            reactor.schedule(config.client.retryBackoffMs, () -> send(commit));
            return;
        }
        if (failure == null) stored.putAll(commit.positions());
        queue.remove();
        if (!queue.isEmpty()) send(queue.element());
        if (failure == null) {
            commit.outcome().complete(null);
        } else {
            commit.outcome().completeExceptionally(failure);
        }
    }
}
