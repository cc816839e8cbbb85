package spool.transaction;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import spool.coordinator.ConnectionFence;
import spool.coordinator.Deadline;
import spool.coordinator.Reply;
import spool.coordinator.Shard;
import spool.protocol.ErrorCode;

/** One id's place in its shard: what its records say, and what waits on it in memory. */
final class TransactionalId {
    /** After this long a held request is turned away after all, so that those behind it on its connection can go on. */
    private static final int PATIENCE_MS = 1000;

    private record Held(Reply<?> reply, Runnable retry) {}

    private final String name;
    private final Deadline timeout;
    private final Deadline patience;
    private final ConnectionFence connections = new ConnectionFence();
    private List<Held> held = List.of();
    private Transaction transaction;

    TransactionalId(String name, Shard<?, ?> shard, Consumer<TransactionalId> onTimeout) {
        this.name = name;
        this.timeout = new Deadline(shard, () -> onTimeout.accept(this));
        this.patience = new Deadline(
                shard, () -> takeHeld().forEach(request -> request.reply.refuse(ErrorCode.CONCURRENT_TRANSACTIONS)));
    }

    String name() {
        return name;
    }

    Transaction transaction() {
        return transaction;
    }

    void replay(Transaction next) {
        transaction = next;
    }

    Deadline timeout() {
        return timeout;
    }

    /** Keeps a request until the markers are written. */
    void hold(Reply<?> reply, Runnable retry) {
        if (held.isEmpty()) held = new ArrayList<>();
        held.add(new Held(reply, retry));
        patience.setUnlessSet(PATIENCE_MS);
    }

    void wakeHeld() {
        patience.cancel();
        for (Held request : takeHeld()) request.reply.attempt(request.retry);
    }

    private List<Held> takeHeld() {
        List<Held> taken = held;
        held = List.of();
        return taken;
    }

    ConnectionFence connections() {
        return connections;
    }
}
