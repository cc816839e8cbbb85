package spool.controller;

import java.io.IOException;
import java.net.ConnectException;
import spool.runtime.Address;
import spool.runtime.Reactor;
import spool.runtime.Socket;

/**
 * Notices at once when a broker's process ends: it holds an idle connection to it, and connects again when that closes.
 * A refusal from a port that was never reached proves little, since the address may be one that only clients can use.
 */
final class PortProbe implements Socket.Events {
    private static final int RECONNECT_MS = 5;
    private static final int RETRY_MS = 1000;

    private final Reactor reactor;
    private final Address address;
    private final Runnable onDead;
    private Socket socket;
    private long connectedAtMs;
    private int quickEnds;
    private boolean wasReached;
    private boolean believesRefusal;
    private boolean isClosed;

    PortProbe(Reactor reactor, Address address, Runnable onDead) {
        this.reactor = reactor;
        this.address = address;
        this.onDead = onDead;
        connect();
    }

    /** Whether a refusal counts even if the port was never reached, for lack of any other sign of life. */
    void believeRefusal(boolean believes) {
        believesRefusal = believes;
    }

    private void connect() {
        if (!isClosed) reactor.connect(address, this::onConnected, this::onFailed);
    }

    private void onConnected(Socket connected) {
        socket = connected;
        wasReached = true;
        connectedAtMs = reactor.nowMs();
        if (isClosed) {
            close();
        } else {
            reactor.watch(socket, this);
        }
    }

    private void onFailed(IOException cause) {
        if (!isClosed && cause instanceof ConnectException && (wasReached || believesRefusal)) {
            onDead.run();
        } else {
            reactor.schedule(RETRY_MS, this::connect);
        }
    }

    /** A broker never speaks first, so this is the end of the connection. */
    @Override
    public void onReadable() {
        socket.close();
        socket = null;
        quickEnds = reactor.nowMs() - connectedAtMs < RETRY_MS ? quickEnds + 1 : 0;
        reactor.schedule(Math.min(RETRY_MS, (long) RECONNECT_MS * quickEnds), this::connect);
    }

    @Override
    public void onWritable() {}

    void close() {
        isClosed = true;
        if (socket != null) socket.close();
        socket = null;
    }
}
