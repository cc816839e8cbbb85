package spool.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static spool.runtime.SeamContract.SYSTEM_BUFFERS;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import spool.runtime.Address;
import spool.runtime.Peer;
import spool.runtime.Reactor;

class NetworkTest {
    private static final Address PORT = new Address("server", 9092);

    private final Simulation simulation = Simulation.withSeed(1);
    private final Network network = simulation.network();
    private final Machine serverMachine = simulation.machine("server");
    private final Machine clientMachine = simulation.machine("client");
    private final SimulatedWorld serverWorld = serverMachine.boot();
    private final Reactor serverReactor = serverWorld.startReactor("reactor");
    private final Reactor clientReactor = clientMachine.boot().startReactor("reactor");
    private Peer server;
    private Peer client;

    @BeforeEach
    void connect() throws IOException {
        server = Peer.accepting(serverReactor, serverWorld.bind(new Address("", PORT.port()), SYSTEM_BUFFERS));
        client = dial(PORT);
    }

    @Test
    void aOneWayCutHoldsBytesAndPushesBackUntilItHeals() {
        var bytes = new byte[1_000_000];
        simulation.random().nextBytes(bytes);
        network.cutOneWay(clientMachine, serverMachine);
        client.send(bytes);
        server.send(new byte[] {7});
        simulation.runFor(60_000);
        assertThat(client.received()).containsExactly(7);
        assertThat(server.received()).isEmpty();
        assertThat(client.unsentBytes()).isBetween(1, bytes.length - 1);

        network.heal();
        simulation.runUntil("all arrives", () -> server.receivedBytes() == bytes.length);
        assertThat(server.received()).isEqualTo(bytes);
    }

    @Test
    void aKillResetsConnectionsAndThePortRefuses() {
        serverMachine.kill();
        assertThat(dial(PORT).failure()).isInstanceOf(ConnectException.class);
        assertThat(client.failure()).hasMessage("Connection reset");
    }

    @Test
    void aPowerCutIsSilentUntilTheMachineIsBack() {
        server.send(new byte[] {7});
        simulation.runUntil("it is on its way", () -> server.unsentBytes() == 0);
        serverMachine.powerCut();
        Peer latecomer = dial(PORT);
        assertThat(client.failure()).isNull();
        assertThat(latecomer.failure()).isNull();
        assertThat(latecomer.socket()).isNull();

        serverMachine.boot();
        simulation.runFor(100);
        assertThat(client.received()).isEmpty();
        assertThat(client.failure()).hasMessage("Connection reset");
        assertThat(latecomer.failure()).isInstanceOf(ConnectException.class);
    }

    @Test
    void aPausedProcessReadsNothingUntilItResumes() {
        serverMachine.pause();
        client.send(new byte[] {7});
        simulation.runFor(100);
        assertThat(client.unsentBytes()).isZero();
        assertThat(server.received()).isEmpty();
        serverMachine.resume();
        simulation.runFor(100);
        assertThat(server.received()).containsExactly(7);
    }

    @Test
    void aResetBreaksBothEnds() {
        network.reset(clientMachine, serverMachine);
        simulation.runUntil("both fail", () -> client.failure() != null && server.failure() != null);
        assertThat(dial(PORT).socket()).isNotNull();
    }

    @Test
    void bytesWrittenAfterAFlushLeaveOnlyWhenItEnds() {
        serverMachine.disk().stall(1000);
        serverReactor.execute(() -> {
            serverWorld.disk().flushDirectory(Path.of("/"));
            server.send(new byte[] {7});
            server.onWritable();
        });
        simulation.runFor(999);
        assertThat(server.unsentBytes()).isZero();
        assertThat(client.received()).isEmpty();
        simulation.runUntil("it arrives", () -> client.receivedBytes() == 1);
    }

    @Test
    void loopbackIsPrivateAndOtherNamesMustExist() throws IOException {
        int port = serverWorld.bind(new Address("localhost", 0), SYSTEM_BUFFERS).port();
        assertThat(dial(new Address("server", port)).failure()).isInstanceOf(ConnectException.class);
        assertThat(dial(new Address("localhost", port)).failure()).isInstanceOf(ConnectException.class);
        assertThat(dial(new Address("nowhere", port)).failure()).isInstanceOf(UnknownHostException.class);
        assertThatThrownBy(() -> serverWorld.bind(new Address("client", 0), SYSTEM_BUFFERS))
                .isInstanceOf(BindException.class);
    }

    private Peer dial(Address address) {
        Peer peer = Peer.connecting(clientReactor, address);
        simulation.runFor(100);
        return peer;
    }
}
