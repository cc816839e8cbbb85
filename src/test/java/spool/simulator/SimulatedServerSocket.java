package spool.simulator;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;
import spool.runtime.Address;
import spool.runtime.ServerSocket;
import spool.runtime.Socket;

/** A listening port, and the connections that wait on it. Its backlog has no limit. */
final class SimulatedServerSocket implements ServerSocket, SimulatedReactor.Source {
    private final SimulatedWorld process;
    private final Address address;
    private final Queue<SimulatedSocket> backlog = new ArrayDeque<>();
    private SimulatedReactor acceptor; // Null until one accepts.
    private Consumer<Socket> onAccepted;
    private boolean closed;

    SimulatedServerSocket(SimulatedWorld process, Address address) {
        this.process = process;
        this.address = address;
    }

    boolean overlaps(Address other) {
        return address.port() == other.port()
                && (address.isWildcard() || other.isWildcard() || address.host().equals(other.host()));
    }

    void acceptedBy(SimulatedReactor reactor, Consumer<Socket> handler) {
        acceptor = reactor;
        onAccepted = handler;
    }

    void admit(SimulatedSocket client, Address dialled, Consumer<Socket> onConnected) {
        var accepted = new SimulatedSocket(process, dialled);
        accepted.answer(client, onConnected);
        backlog.add(accepted);
        if (acceptor != null) acceptor.wake();
    }

    @Override
    public boolean isReady() {
        return !backlog.isEmpty();
    }

    @Override
    public void report() {
        while (isReady()) onAccepted.accept(backlog.remove());
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public int port() {
        return address.port();
    }

    @Override
    public void close() {
        closed = true;
        process.machine().ports().remove(this);
        while (isReady()) backlog.remove().abort();
    }
}
