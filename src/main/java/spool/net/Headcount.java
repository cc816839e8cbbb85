package spool.net;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts open connections, in all and by address, and refuses those past a limit. Any thread may use it. */
public final class Headcount {
    private final int maxInAll;
    private final int maxPerHost;
    private final AtomicInteger inAll = new AtomicInteger();
    private final Map<String, Integer> byHost = new ConcurrentHashMap<>();

    public Headcount(int maxInAll, int maxPerHost) {
        this.maxInAll = maxInAll;
        this.maxPerHost = maxPerHost;
    }

    /** Counts the connection, or else says why it can't be let in. */
    Optional<String> enter(String host) {
        boolean isFull = inAll.incrementAndGet() > maxInAll;
        boolean isHostFull = byHost.merge(host, 1, Integer::sum) > maxPerHost;
        if (!isFull && !isHostFull) return Optional.empty();
        leave(host);
        return Optional.of(isFull ? "max.connections is " + maxInAll : "max.connections.per.ip is " + maxPerHost);
    }

    void leave(String host) {
        inAll.decrementAndGet();
        byHost.compute(host, (same, count) -> count == 1 ? null : count - 1);
    }
}
