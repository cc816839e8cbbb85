package spool.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import spool.protocol.ApiException;
import spool.runtime.Loop;

/** Lets a state machine wait for a call. */
final class Futures {
    private Futures() {}

    /**
     * Runs the callback as a task of its own, with the result or else the failure. A future would swallow whatever
     * the callback throws, and a bug would show only as a client that has stopped.
     */
    static <T> void whenDone(Loop loop, CompletableFuture<T> future, BiConsumer<T, ApiException> callback) {
        future.whenComplete((result, thrown) -> loop.execute(() -> {
            callback.accept(result, thrown == null ? null : causeOf(thrown));
        }));
    }

    static ApiException causeOf(Throwable thrown) {
        Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
        if (cause instanceof ApiException failure) return failure;
        throw new IllegalStateException(cause);
    }
}
