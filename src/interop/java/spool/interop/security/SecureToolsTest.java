package spool.interop.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import spool.interop.security.Secured.Door;
import spool.tools.Scripts;

class SecureToolsTest {
    @Test
    void usersAreAddedListedAndDeleted() {
        Map<String, String> alice = Secured.client(Door.SASL_SSL, "PLAIN");
        Secured.tool("configs", alice, "--alter", "--entity-type", "users", "--entity-name", "dave")
                .with("--add-config", "SCRAM-SHA-256=[iterations=8192,password=daves],SCRAM-SHA-512=[password=daves]")
                .run()
                .orThrow();

        Map<String, String> dave = Secured.client(Door.SASL_PLAINTEXT, null);
        dave.putAll(Secured.login("SCRAM-SHA-512", "dave", "daves"));
        Secured.tool("configs", dave, "--alter", "--user", "dave", "--delete-config", "SCRAM-SHA-512")
                .run()
                .orThrow();
        assertRefused(dave, "the login with SCRAM-SHA-512 failed", "wrong user name or password");
        assertThat(Secured.tool("configs", Secured.client(Door.MUTUAL, null), "--describe", "--user", "dave")
                        .run()
                        .orThrow()
                        .lines())
                .containsExactly(
                        "SCRAM credential configs for user-principal 'dave' are SCRAM-SHA-256=iterations=8192");
    }

    @Test
    void bothSidesNameTlsAgainstPlainText() {
        var plainToTls = CompletableFuture.runAsync(() -> assertRefused(
                Map.of("bootstrap.servers", Door.SSL.address()), "if its listener uses TLS, set security.protocol"));
        Map<String, String> tlsToPlain = Secured.client(Door.SSL, null);
        tlsToPlain.put("bootstrap.servers", Secured.BROKER.address());
        assertRefused(tlsToPlain, "if its listener has no TLS, change security.protocol");
        plainToTls.join();

        Secured.awaitLogged("it speaks plain text, where TLS is expected");
        Secured.awaitLogged("it speaks TLS, where plain text is expected");
    }

    @Test
    void serverMustBeTrustedAndHaveTheNameThatWasCalled() {
        Map<String, String> settings = Secured.client(Door.SSL, null);
        settings.put("bootstrap.servers", "localhost:" + Door.SSL.port);
        assertRefused(settings, "the TLS handshake failed", "localhost");

        settings = Secured.client(Door.SSL, null);
        settings.putAll(Secured.ALICE.trusted());
        assertRefused(settings, "the TLS handshake failed", "PKIX");
    }

    @Test
    void callerNeedsACertificateThatARuleMatches() {
        Map<String, String> settings = Secured.client(Door.MUTUAL, null);
        settings.putAll(Secured.NODE.shown());
        assertRefused(settings, "certificate");
        Secured.awaitLogged("no rule in ssl.principal.mapping.rules matches CN=node");

        settings.keySet().removeAll(Secured.NODE.shown().keySet());
        assertRefused(settings, "certificate");
    }

    private static void assertRefused(Map<String, String> settings, String... causes) {
        Scripts.assertRefused(Secured.tool("topics", settings, "--list"), causes);
    }
}
