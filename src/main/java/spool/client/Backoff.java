package spool.client;

/** How long to leave something alone after it failed: twice as long each time, up to a limit. */
final class Backoff {
    private static final int MAX_DOUBLINGS = 20;

    private final ClientConfig config;
    private int failures;
    private long untilMs = Long.MIN_VALUE;

    Backoff(ClientConfig config) {
        this.config = config;
    }

    void fail(long nowMs) {
        long doubledMs = (long) config.retryBackoffMs << Math.min(failures++, MAX_DOUBLINGS);
        untilMs = nowMs + Math.min(doubledMs, config.retryBackoffMaxMs);
    }

    void reset() {
        failures = 0;
        untilMs = Long.MIN_VALUE;
    }

    long untilMs() {
        return untilMs;
    }

    long remainingMs(long nowMs) {
        return untilMs > nowMs ? untilMs - nowMs : 0;
    }
}
