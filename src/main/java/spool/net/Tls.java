package spool.net;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import spool.config.SecurityConfig;
import spool.config.SecuritySettings;
import spool.runtime.Address;
import spool.runtime.Reactor;
import spool.runtime.Refusal;
import spool.runtime.Socket;
import spool.runtime.World;

/**
 * The keys, the trust and the rules of one listener or one client.
 *
 * <p>Each handshake starts with a look at the stores' files, so a renewed certificate is used from the next connection
 * on, with nothing to poll and nobody to tell.
 */
public final class Tls {
    private final SecurityConfig config;
    private final World world;
    private final Executor handshakeThreads;
    private final PrincipalRules rules;

    // Handshake threads share these, under this object's lock.
    private KeyStores stores;
    private SSLContext context;
    private String lastProblem;

    /** Throws a {@link Refusal} if the settings or the stores are wrong. */
    public Tls(SecurityConfig config, World world) {
        this.config = config;
        this.world = world;
        stores = new KeyStores(config, world.disk());
        context = stores.toContext();
        try {
            restrict(context.createSSLEngine());
        } catch (IllegalArgumentException e) {
            throw config.refusal("ssl.enabled.protocols or ssl.cipher.suites is wrong: " + e.getMessage());
        }
        try {
            rules = new PrincipalRules(config.get(SecuritySettings.PRINCIPAL_MAPPING_RULES));
        } catch (IllegalArgumentException e) {
            throw config.refusal("ssl.principal.mapping.rules is wrong: " + e.getMessage());
        }
        handshakeThreads = world.startPool("tls", Math.max(1, world.processors() / 2));
    }

    /** A listener can't do without one. */
    public synchronized void requireKey() {
        if (!stores.hasKey()) throw config.refusal("it needs ssl.keystore.location or ssl.keystore.key");
    }

    TlsSocket accept(Reactor reactor, Socket socket) {
        return new TlsSocket(reactor, socket, handshakeThreads, this::serverEngine, true);
    }

    TlsSocket call(Reactor reactor, Socket socket, Address address) {
        return new TlsSocket(reactor, socket, handshakeThreads, () -> clientEngine(address), false);
    }

    /** Whom a caller's certificate names. */
    Principal principalOf(SSLSession session) throws AuthenticationException {

        try {
            return rules.apply(session.getPeerPrincipal().getName());
        } catch (SSLPeerUnverifiedException noCertificate) {
            return Principal.ANONYMOUS; // Had one been required, the handshake would have failed.
        }
    }

    private SSLEngine serverEngine() {
        SSLEngine engine = currentContext().createSSLEngine();
        engine.setUseClientMode(false);
        if (config.clientAuth().equals("required")) engine.setNeedClientAuth(true);
        if (config.clientAuth().equals("requested")) engine.setWantClientAuth(true);
        return restrict(engine);
    }

    private SSLEngine clientEngine(Address address) {
        SSLEngine engine = currentContext().createSSLEngine(address.host(), address.port());
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm(config.get(SecuritySettings.ENDPOINT_IDENTIFICATION));
        engine.setSSLParameters(parameters);
        return restrict(engine);
    }

    private SSLEngine restrict(SSLEngine engine) {
        List<String> versions = config.get(SecuritySettings.ENABLED_PROTOCOLS);
        List<String> suites = config.get(SecuritySettings.CIPHER_SUITES);
        if (!versions.isEmpty()) engine.setEnabledProtocols(versions.toArray(String[]::new));
        if (!suites.isEmpty()) engine.setEnabledCipherSuites(suites.toArray(String[]::new));
        return engine;
    }

    /** A file that is half written, or wrong, must not lock everybody out: the last good one stays in use. */
    private synchronized SSLContext currentContext() {
        try {
            var now = new KeyStores(config, world.disk());
            if (!now.isSameAs(stores)) {
                stores = now;
                context = now.toContext();
                lastProblem = null;
                world.logger().log(Level.INFO, "Loaded new certificates for " + config);
            }
        } catch (Refusal problem) {
            if (!problem.getMessage().equals(lastProblem)) {
                world.logger().log(Level.WARNING, problem.getMessage() + ". The earlier certificates stay in use");
            }
            lastProblem = problem.getMessage();
        }
        return context;
    }
}
