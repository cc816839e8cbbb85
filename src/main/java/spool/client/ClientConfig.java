package spool.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import spool.config.SecurityConfig;
import spool.config.SecurityProtocol;
import spool.config.SecuritySettings;
import spool.config.Setting;
import spool.config.ValueType;
import spool.net.Login;
import spool.net.Security;
import spool.net.Tls;
import spool.runtime.Address;
import spool.runtime.Refusal;
import spool.runtime.World;
import spool.sasl.SaslClient;

/** The settings that every kind of client has, under Kafka's names. A bad one is a {@link Refusal}. */
public final class ClientConfig {
    public static final Setting<List<String>> BOOTSTRAP_SERVERS =
            new Setting<>("bootstrap.servers", ValueType.LIST, "", "Brokers to ask first, as host:port.");
    public static final Setting<String> CLIENT_ID =
            new Setting<>("client.id", ValueType.TEXT, "spool", "The name by which brokers know this client.");
    public static final Setting<Integer> REQUEST_TIMEOUT_MS =
            new Setting<>("request.timeout.ms", ValueType.intFrom(1), "30000", "How long to wait for one answer.");
    public static final Setting<Integer> API_TIMEOUT_MS =
            new Setting<>("default.api.timeout.ms", ValueType.intFrom(1), "60000", "How long to retry an admin call.");
    public static final Setting<Integer> RETRY_BACKOFF_MS =
            new Setting<>("retry.backoff.ms", ValueType.intFrom(0), "100", "The wait before a first retry.");
    public static final Setting<Integer> RETRY_BACKOFF_MAX_MS =
            new Setting<>("retry.backoff.max.ms", ValueType.intFrom(0), "1000", "The longest wait between retries.");
    public static final Setting<Integer> METADATA_MAX_AGE_MS =
            new Setting<>("metadata.max.age.ms", ValueType.intFrom(0), "300000", "How often to refresh metadata.");
    public static final Setting<String> SECURITY_PROTOCOL = new Setting<>(
            "security.protocol", ValueType.TEXT, "PLAINTEXT", "PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.");

    public static final List<Setting<?>> ALL = List.of(
            BOOTSTRAP_SERVERS,
            CLIENT_ID,
            REQUEST_TIMEOUT_MS,
            API_TIMEOUT_MS,
            RETRY_BACKOFF_MS,
            RETRY_BACKOFF_MAX_MS,
            METADATA_MAX_AGE_MS,
            SECURITY_PROTOCOL);

    final List<Address> bootstrapServers;
    final String clientId;
    final int requestTimeoutMs;
    final int apiTimeoutMs;
    final int retryBackoffMs;
    final int retryBackoffMaxMs;
    final int metadataMaxAgeMs;
    private final SecurityConfig securityConfig;
    private Security security; // Null until it is first needed.

    public ClientConfig(Map<String, String> given) {
        var servers = new ArrayList<Address>();
        for (String server : BOOTSTRAP_SERVERS.in(given)) servers.add(parseServer(server));
        if (servers.isEmpty()) throw new Refusal(BOOTSTRAP_SERVERS.name() + " names no server");
        bootstrapServers = List.copyOf(servers);
        clientId = CLIENT_ID.in(given);
        requestTimeoutMs = REQUEST_TIMEOUT_MS.in(given);
        apiTimeoutMs = API_TIMEOUT_MS.in(given);
        retryBackoffMs = RETRY_BACKOFF_MS.in(given);
        retryBackoffMaxMs = RETRY_BACKOFF_MAX_MS.in(given);
        metadataMaxAgeMs = METADATA_MAX_AGE_MS.in(given);
        securityConfig = SecurityConfig.ofClient(SECURITY_PROTOCOL.in(given), given);
    }

    /** Reads the key stores and the login, once. Throws a {@link Refusal} if they are wrong. */
    synchronized Security security(World world) {
        if (security != null) return security;
        SecurityProtocol protocol = securityConfig.protocol();
        Login login = !protocol.hasSasl()
                ? null
                : SaslClient.of(securityConfig, SecuritySettings.MECHANISM, world)
                        .orElseThrow(() -> SaslClient.missingFrom(securityConfig));
        security = new Security(protocol.hasTls() ? new Tls(securityConfig, world) : null, login, null);
        return security;
    }

    /** Kafka's clients let an address start with a listener's name, as in {@code PLAINTEXT://host:9092}. */
    private static Address parseServer(String text) {
        int scheme = text.indexOf("://");
        try {
            return Address.parse(scheme < 0 ? text : text.substring(scheme + "://".length()));
        } catch (IllegalArgumentException e) {
            throw new Refusal("Invalid bootstrap server: " + e.getMessage(), e);
        }
    }

    public List<Address> bootstrapServers() {
        return bootstrapServers;
    }
}
