package spool.server;

import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import spool.config.BrokerConfig;
import spool.config.Listeners;
import spool.config.SecurityConfig;
import spool.config.SecurityProtocol;
import spool.config.SecuritySettings;
import spool.config.Setting;
import spool.metadata.MetadataCache;
import spool.net.Listener;
import spool.net.Security;
import spool.net.Tls;
import spool.runtime.World;
import spool.sasl.SaslClient;
import spool.sasl.SaslServer;
import spool.sasl.ScramCredential;

/** A node's TLS and logins: what each listener asks of its callers, and what the node shows when it calls its peers. */
final class NodeSecurity {
    private static final int MAX_REMEMBERED_REFUSALS = 100;

    private final World world;
    private final BrokerConfig config;
    private final MetadataCache metadata;
    private final Map<SecurityConfig, Tls> tlsByListener = new HashMap<>();
    private final SaslClient loginToControllers; // Null for none.
    private final Security toControllers;
    private final Security toBrokers;
    private final Set<String> refusals = new HashSet<>();

    NodeSecurity(World world, BrokerConfig config, MetadataCache metadata) {
        this.world = world;
        this.config = config;
        this.metadata = metadata;
        SecurityConfig ofControllers = config.listeners().controllerSecurity();
        SecurityConfig ofBrokers = config.listeners().interBrokerSecurity();
        loginToControllers = login(ofControllers, SecuritySettings.CONTROLLER_MECHANISM);
        toControllers = toPeers(ofControllers, loginToControllers);
        toBrokers = toPeers(ofBrokers, login(ofBrokers, SecuritySettings.INTER_BROKER_MECHANISM));
    }

    Security toControllers() {
        return toControllers;
    }

    Security toBrokers() {
        return toBrokers;
    }

    /** Throws a {@link Refusal} if the listener's settings are wrong. */
    Listener.Guard guardOf(Listeners.Entry listener) {
        SecurityConfig security = listener.security();
        if (!security.authenticates() && !listener.address().isLoopback()) {
            world.logger()
                    .log(
                            Level.WARNING,
                            "The listener " + listener.name() + " on " + listener.address()
                                    + " has no authentication: whoever can reach it can read, write and delete"
                                    + " everything");
        }
        Tls tls = tls(security);
        if (tls != null) tls.requireKey();
        if (!security.protocol().hasSasl()) return new Listener.Guard(tls, null, 0);

        ScramCredential.Lookup users = (user, mechanism) ->
                metadata.image().users().credentialsOf(user).get(mechanism);
        // The users are in the metadata log, which nobody can read until the controllers have logged in to each other.
        if (security == config.listeners().controllerSecurity() && loginToControllers != null) {
            users = loginToControllers.addedTo(users);
        }
        return new Listener.Guard(
                tls, new SaslServer(security, world, users)::newGate, security.get(SecuritySettings.MAX_RECEIVE_SIZE));
    }

    private Tls tls(SecurityConfig security) {
        if (!security.protocol().hasTls()) return null;
        return tlsByListener.computeIfAbsent(security, listener -> new Tls(listener, world));
    }

    /** A node that stands alone calls nobody, and so can do without. */
    private SaslClient login(SecurityConfig security, Setting<String> mechanism) {
        if (!security.protocol().hasSasl()) return null;
        Optional<SaslClient> login = SaslClient.of(security, mechanism, world);
        if (login.isEmpty() && !config.standsAlone()) throw SaslClient.missingFrom(security);
        return login.orElse(null);
    }

    private Security toPeers(SecurityConfig security, SaslClient login) {
        if (security.protocol() == SecurityProtocol.PLAINTEXT) return Security.NONE;
        return new Security(tls(security), login, this::onRefused);
    }

    /** Peers are called again and again, so a reason is logged only when it is news. */
    private synchronized void onRefused(String reason) {
        if (refusals.size() > MAX_REMEMBERED_REFUSALS) refusals.clear();
        if (refusals.add(reason)) world.logger().log(Level.WARNING, reason);
    }
}
