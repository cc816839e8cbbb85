package spool.tools;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import spool.client.Node;
import spool.protocol.ApiException;
import spool.protocol.Metadata;
import spool.runtime.Address;
import spool.runtime.Refusal;

/** Finds a set-up's two commonest faults before a tool starts work: a wrong address, and a wrongly advertised one. */
final class Reachability {
    private static final long ANSWER_TIMEOUT_MS = 5000;
    /** A broker that a script has only just started may need a moment to open its port. */
    private static final long GRACE_MS = 1500;

    private static final long RETRY_MS = 100;
    private static final Metadata.Request BROKERS_ONLY = new Metadata.Request(List.of(), false, false, false);

    private record Answer(Node from, List<Node> advertised) {}

    private Reachability() {}

    static void check(Session session, List<Address> bootstrapServers) {
        var bootstrap = new ArrayList<Node>();
        for (Address address : bootstrapServers) bootstrap.add(Node.bootstrap(address));
        Answer answer = askPatiently(session, bootstrap);
        if (answer.advertised().isEmpty()) return; // The broker is still starting.
        for (Node broker : answer.advertised()) {
            if (broker.address().equals(answer.from().address())) return;
        }
        try {
            session.call(() -> askAll(session, answer.advertised()));
        } catch (ApiException e) {
            throw new Refusal(
                    answer.from() + " answers, but no address that it gives to clients does, so check"
                            + " advertised.listeners in the brokers' settings: " + e.getMessage(),
                    e);
        }
    }

    private static Answer askPatiently(Session session, List<Node> nodes) {
        long giveUpNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GRACE_MS);
        while (true) {
            try {
                return session.call(() -> askAll(session, nodes));
            } catch (ApiException e) {
                if (System.nanoTime() - giveUpNanos > 0) throw new Refusal("No broker answers: " + e.getMessage(), e);
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_MS));
            }
        }
    }

    /** The first answer, or the last failure if there is none. */
    private static CompletableFuture<Answer> askAll(Session session, List<Node> nodes) {
        var first = new CompletableFuture<Answer>();
        var failures = new AtomicInteger();
        for (Node node : nodes) {
            session.admin()
                    .calls()
                    .once(node, Metadata.API, BROKERS_ONLY, ANSWER_TIMEOUT_MS)
                    .whenComplete((response, failure) -> {
                        if (failure == null) {
                            first.complete(new Answer(
                                    node,
                                    response.brokers().stream().map(Node::of).toList()));
                        } else if (failures.incrementAndGet() == nodes.size()) {
                            first.completeExceptionally(failure);
                        }
                    });
        }
        return first;
    }
}
