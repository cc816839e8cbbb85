package spool.simulator;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import spool.runtime.Address;
import spool.runtime.ServerSocket;
import spool.runtime.Socket;

/** One machine's listening ports and connections, as its kernel keeps them. */
final class Ports {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int FIRST_EPHEMERAL_PORT = 32_768;
    private static final int EPHEMERAL_PORTS = 28_000;

    private final Simulation simulation;
    private final Machine machine;
    private final List<SimulatedServerSocket> servers = new ArrayList<>();
    private final Set<SimulatedSocket> sockets = new LinkedHashSet<>();
    private int portsHandedOut;

    Ports(Simulation simulation, Machine machine) {
        this.simulation = simulation;
        this.machine = machine;
    }

    ServerSocket bind(SimulatedWorld process, Address address) throws IOException {
        if (!address.isWildcard() && resolve(address) != machine) {
            throw new BindException("Cannot assign requested address");
        }
        var local = new Address(canonicalHost(address), address.port() == 0 ? freePort() : address.port());
        if (serverAt(local) != null) throw new BindException("Address already in use");
        var server = new SimulatedServerSocket(process, local);
        servers.add(server);
        return server;
    }

    /** The handshake. Exactly one of the two is told, unless the way is blocked or the caller dies. */
    void connect(SimulatedWorld caller, Address address, Consumer<Socket> onConnected, Consumer<IOException> onFailed) {
        Machine target;
        try {
            target = resolve(address);
        } catch (UnknownHostException e) {
            onFailed.accept(e);
            return;
        }
        var remote = new Address(address.isWildcard() ? LOOPBACK : canonicalHost(address), address.port());
        var local = new Address(remote.host().equals(LOOPBACK) ? LOOPBACK : machine.name(), freePort());
        simulation.network().link(machine, target).send(0, () -> {
            if (!caller.isAlive()) return;
            SimulatedServerSocket server = target.ports().serverAt(remote);
            if (server == null) {
                Link back = simulation.network().link(target, machine);
                back.send(0, () -> onFailed.accept(new ConnectException("Connection refused")));
            } else {
                server.admit(new SimulatedSocket(caller, local), remote, onConnected);
            }
        });
    }

    private Machine resolve(Address address) throws UnknownHostException {
        if (address.isWildcard() || canonicalHost(address).equals(LOOPBACK)) return machine;
        for (Machine candidate : simulation.machines()) {
            if (candidate.name().equals(address.host())) return candidate;
        }
        throw new UnknownHostException("unknown host " + address.host());
    }

    private static String canonicalHost(Address address) {
        return address.host().equals("localhost") || address.host().equals("::1") ? LOOPBACK : address.host();
    }

    /** Null if nothing listens there. */
    private SimulatedServerSocket serverAt(Address address) {
        for (SimulatedServerSocket server : servers) {
            if (server.overlaps(address)) return server;
        }
        return null;
    }

    private int freePort() {
        while (true) {
            int port = FIRST_EPHEMERAL_PORT + portsHandedOut++ % EPHEMERAL_PORTS;
            if (serverAt(new Address("", port)) == null) return port;
        }
    }

    void add(SimulatedSocket socket) {
        sockets.add(socket);
    }

    void remove(SimulatedSocket socket) {
        sockets.remove(socket);
    }

    void remove(SimulatedServerSocket server) {
        servers.remove(server);
    }

    void stallSomeConnectionsTo(Machine other, long delayMs) {
        for (SimulatedSocket socket : sockets) {
            if (socket.leadsTo(other)) socket.perhapsStall(delayMs);
        }
    }

    void resetConnectionsWith(Machine other) {
        for (SimulatedSocket socket : sockets) {
            if (socket.leadsTo(other)) socket.onReset();
        }
    }

    /** The resets wait on their links for as long as the power is off, so until then peers hear only silence. */
    void onProcessEnded() {
        servers.clear();
        List.copyOf(sockets).forEach(SimulatedSocket::abort);
    }
}
