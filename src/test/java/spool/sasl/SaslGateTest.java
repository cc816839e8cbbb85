package spool.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import spool.config.SecurityConfig;
import spool.net.BufferPool;
import spool.net.ClientConnection;
import spool.net.Dispatcher;
import spool.net.Exchange;
import spool.net.Listener;
import spool.net.Principal;
import spool.protocol.ApiVersions;
import spool.protocol.Metadata;
import spool.protocol.SaslAuthenticate;
import spool.protocol.SaslHandshake;
import spool.runtime.Address;
import spool.runtime.Reactor;
import spool.runtime.ServerSocket;
import spool.runtime.World;
import spool.simulator.Simulation;

/** What the dispatcher behind a gate gets to see. */
class SaslGateTest implements Dispatcher {
    private final Simulation simulation = Simulation.withSeed(1);
    private final List<Principal> callers = new ArrayList<>();
    private IOException failure;

    @Test
    void requestsCarryTheUserUntilTheLoginExpires() throws IOException {
        World world = simulation.machine("broker").boot();
        Reactor reactor = world.startReactor("reactor");
        var address = new Address("broker", 9092);
        SecurityConfig config = SecurityConfig.ofClient(
                "SASL_PLAINTEXT",
                Map.of(
                        "sasl.enabled.mechanisms", "PLAIN",
                        "connections.max.reauth.ms", "1000",
                        "sasl.jaas.config",
                                "org.apache.kafka.common.security.plain.PlainLoginModule /* a note */ required"
                                        + " user_alice=\"a\\\";\";"));
        var guard = new Listener.Guard(null, new SaslServer(config, world, (user, mechanism) -> null)::newGate, 1024);
        var pool = new BufferPool(1 << 20);
        new Listener("TEST", List.of(reactor), pool, new Listener.Limits(1024, 60_000), guard, this, world.logger())
                .start(world.bind(address, new ServerSocket.Options(1, -1, -1)));

        // A caller that logs in by hand, and so never renews.
        reactor.execute(() -> {
            var connection = new ClientConnection(reactor, address, "test", pool);
            Runnable ask =
                    () -> connection.send(Metadata.API, Metadata.Request.DEFAULT, 5000, got -> {}, e -> failure = e);
            connection.send(SaslHandshake.API, new SaslHandshake.Request("PLAIN"), 5000, got -> {}, e -> failure = e);
            var token = new SaslAuthenticate.Request("\0alice\0a\";".getBytes(UTF_8));
            connection.send(SaslAuthenticate.API, token, 5000, got -> {}, e -> failure = e);
            ask.run();
            reactor.schedule(1500, ask);
        });
        simulation.runUntil("the connection ends", () -> failure != null);

        assertThat(callers).containsExactly(Principal.ANONYMOUS, new Principal("alice"));
        assertThat(simulation.story().toString()).contains("the login of User:alice has expired");
    }

    @Override
    public boolean isPipelined(int apiKey) {
        return false;
    }

    @Override
    public void dispatch(Exchange exchange) {
        callers.add(exchange.caller().principal());
        exchange.frame().release();
        int version = exchange.header().version();
        if (exchange.header().apiKey() == Metadata.API.key()) {
            exchange.answer(Metadata.API, version, Metadata.Response.DEFAULT);
            return;
        }
        var offered = Stream.of(Metadata.API, SaslHandshake.API, SaslAuthenticate.API)
                .map(api -> new ApiVersions.VersionRange(api.key(), 1, 1))
                .toList();
        exchange.answer(ApiVersions.API, version, ApiVersions.Response.DEFAULT.withApiKeys(offered));
    }
}
