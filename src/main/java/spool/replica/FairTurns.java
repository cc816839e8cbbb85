package spool.replica;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.LongSupplier;
import spool.net.Caller;
import spool.runtime.Loop;
import spool.runtime.OncePerTurn;

/**
 * Shares a worker among connections whose batches expand. Two kilobytes of zstd can stand for 64 MiB, and a connection
 * may have a thousand requests in progress, so the bytes that it sends say nothing of how long it keeps a worker busy.
 * Once a connection has had its share of a turn, its other appends wait, in order, for the turns that follow.
 */
public final class FairTurns {
    /** A few milliseconds of decoding. The batch that passes it is finished, so one at the limit takes longer. */
    private static final long EXPANDED_BYTES_PER_TURN = 4 << 20;

    private static final class Account {
        private final Queue<Runnable> waiting = new ArrayDeque<>(1);
        private long expandedBytes;
    }

    private final Loop loop;
    private final LongSupplier expandedBytes;
    private final OncePerTurn endOfTurn;

    /** Only of connections that have expanded something lately. What waits is bounded by the byte budget. */
    private final Map<Caller, Account> accounts = new LinkedHashMap<>();

    /** @param expandedBytes all that this worker has decompressed so far */
    FairTurns(Loop loop, LongSupplier expandedBytes) {
        this.loop = loop;
        this.expandedBytes = expandedBytes;
        this.endOfTurn = new OncePerTurn(loop, this::settle);
    }

    /** Runs the append, as a rule at once. Call this on the worker. */
    public void run(Caller caller, Runnable append) {
        Account account = accounts.isEmpty() ? null : accounts.get(caller);
        if (account == null || (account.waiting.isEmpty() && hasShareLeft(account))) {
            runAndCharge(caller, append);
        } else {
            account.waiting.add(append);
        }
    }

    private void runAndCharge(Caller caller, Runnable append) {
        long before = expandedBytes.getAsLong();
        append.run();
        long cost = expandedBytes.getAsLong() - before;
        if (cost == 0) return;
        accounts.computeIfAbsent(caller, any -> new Account()).expandedBytes += cost;
        endOfTurn.request();
    }

    /** Posting puts those who wait behind everything that arrived during this turn. */
    private void settle() {
        accounts.values().removeIf(account -> account.waiting.isEmpty());
        if (!accounts.isEmpty()) loop.execute(this::resume);
    }

    private void resume() {
        accounts.forEach((caller, account) -> {
            account.expandedBytes = 0;
            while (!account.waiting.isEmpty() && hasShareLeft(account)) runAndCharge(caller, account.waiting.remove());
        });
        endOfTurn.request();
    }

    private static boolean hasShareLeft(Account account) {
        return account.expandedBytes < EXPANDED_BYTES_PER_TURN;
    }
}
