package spool.config;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import spool.runtime.Refusal;

/**
 * The {@link SecuritySettings} as one listener, or a client, sees them. It holds secrets, and so prints only its name.
 */
public final class SecurityConfig {
    static final String LISTENER_PREFIX = "listener.name.";

    private final String listenerName; // Null for a client.
    private final String prefix;
    private final SecurityProtocol protocol;
    private final Map<String, String> given;

    SecurityConfig(String listenerName, SecurityProtocol protocol, Map<String, String> given) {
        this.listenerName = listenerName;
        this.prefix = listenerName == null ? "" : LISTENER_PREFIX + listenerName.toLowerCase(Locale.ROOT) + ".";
        this.protocol = protocol;
        this.given = given;
    }

    public static SecurityConfig ofClient(String protocolName, Map<String, String> given) {
        SecurityProtocol protocol = SecurityProtocol.named(protocolName);
        if (protocol == null) {
            throw new Refusal("Invalid value '" + protocolName + "' for security.protocol: it must be one of "
                    + List.of(SecurityProtocol.values()));
        }
        return new SecurityConfig(null, protocol, new TreeMap<>(given));
    }

    public SecurityProtocol protocol() {
        return protocol;
    }

    /** The listener's own value, else the node's, else the default, else null. */
    public <T> T get(Setting<T> setting) {
        String own = given.get(prefix + setting.name());
        return own != null ? setting.parse(own) : setting.in(given);
    }

    /** The same, for a setting that a listener may have once for each SASL mechanism. */
    public <T> T get(Setting<T> setting, String mechanism) {
        String own = given.get(prefix + mechanism.toLowerCase(Locale.ROOT) + "." + setting.name());
        return own != null ? setting.parse(own) : get(setting);
    }

    public boolean isGiven(Setting<?> setting) {
        return given.containsKey(setting.name());
    }

    /** As in Kafka, a listener with a login asks for certificates only if that is set for it by name. */
    public String clientAuth() {
        Setting<String> setting = SecuritySettings.CLIENT_AUTH;
        boolean applies = protocol.hasTls() && (!protocol.hasSasl() || given.containsKey(prefix + setting.name()));
        return applies ? get(setting) : setting.defaultText();
    }

    /** Whether every caller has to prove who it is. */
    public boolean authenticates() {
        return protocol.hasSasl() || clientAuth().equals("required");
    }

    /** The sections of a JAAS file that may hold its login, the best first. */
    public List<String> jaasSections() {
        if (listenerName == null) return List.of("KafkaClient");
        return List.of(listenerName.toLowerCase(Locale.ROOT) + ".KafkaServer", "KafkaServer");
    }

    /** A refusal that says whose settings are wrong. */
    public Refusal refusal(String problem) {
        return new Refusal("Can't use " + protocol + (listenerName == null ? "" : " on " + this) + ": " + problem);
    }

    @Override
    public String toString() {
        return listenerName == null ? "the client" : "the listener " + listenerName;
    }
}
