package spool.scenario;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import spool.client.ConsumerRecord;
import spool.client.GroupConsumer;
import spool.client.MemberConfig;
import spool.client.Position;
import spool.protocol.ApiError;
import spool.protocol.ApiException;
import spool.protocol.TopicPartition;
import spool.runtime.Reactor;
import spool.runtime.World;
import spool.simulator.Machine;

/**
 * A machine on which one consumer after another takes part in a group. Each polls, works for a while, and may commit.
 */
public final class SimulatedMember {
    private static final int CLOSE_MS = 2000;

    /** What the application on the machine does, and hears. */
    public interface Application {
        /** Returns how long the records take to process, in milliseconds. */
        long onRecords(List<ConsumerRecord> records);

        default boolean wantsToCommit() {
            return false;
        }

        default void onCommitted(Map<TopicPartition, Position> positions) {}

        default void onCommitFailed(ApiError error) {}

        default void onPollFailed(ApiError error) {
            throw new AssertionError("a poll failed: " + error);
        }
    }

    private final SimulatedCluster cluster;
    private final Machine machine;
    private final Application application;
    private Reactor loop;
    private GroupConsumer consumer;
    private boolean isClosing;

    public SimulatedMember(SimulatedCluster cluster, String host, Application application) {
        this.cluster = cluster;
        this.machine = cluster.simulation().machine(host);
        this.application = application;
    }

    public SimulatedMember start(List<String> topics, Map<String, String> settings) {
        World world = machine.boot();
        loop = world.startReactor("client");
        consumer = new GroupConsumer(loop, world.newRandom(), new MemberConfig(cluster.clientSettings(settings)));
        isClosing = false;
        loop.execute(() -> {
            consumer.subscribe(topics);
            poll();
        });
        return this;
    }

    private void poll() {
        if (isClosing) return;
        whenDone(
                () -> consumer.poll(60_000, Integer.MAX_VALUE),
                application::onPollFailed,
                records -> loop.schedule(records.isEmpty() ? 0 : application.onRecords(records), this::finishRecords));
    }

    private void finishRecords() {
        if (isClosing) return;
        if (application.wantsToCommit()) {
            whenDone(consumer::commit, application::onCommitFailed, application::onCommitted);
        }
        poll();
    }

    /** The callbacks run as tasks, since a future would swallow what they throw. */
    private <T> void whenDone(Supplier<CompletableFuture<T>> call, Consumer<ApiError> onFailure, Consumer<T> onResult) {
        call.get()
                .whenComplete((result, thrown) -> loop.execute(() -> {
                    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
                    if (cause == null) {
                        onResult.accept(result);
                    } else if (!(cause instanceof ApiException failure)) {
                        throw new AssertionError(cause);
                    } else if (!isClosing) {
                        onFailure.accept(failure.error());
                    }
                }));
    }

    /** As on Ctrl-C, even in the middle of its work. The process ends when the result completes. */
    public CompletableFuture<Void> close() {
        var closed = new CompletableFuture<Void>();
        if (isClosing || !machine.isRunning()) return closed;
        isClosing = true;
        GroupConsumer closing = consumer;
        loop.execute(() -> closing.close(CLOSE_MS)
                .whenComplete((nothing, failure) -> cluster.simulation().after(0, () -> {
                    if (consumer == closing) machine.kill();
                    if (failure == null) {
                        closed.complete(null);
                    } else {
                        closed.completeExceptionally(failure);
                    }
                })));
        return closed;
    }

    public Machine machine() {
        return machine;
    }

    /** That of the latest process. */
    public GroupConsumer consumer() {
        return consumer;
    }
}
