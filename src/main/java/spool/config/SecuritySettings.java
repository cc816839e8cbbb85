package spool.config;

import static spool.config.ValueType.LIST;
import static spool.config.ValueType.SECRET;
import static spool.config.ValueType.TEXT;
import static spool.config.ValueType.intFrom;
import static spool.config.ValueType.longFrom;
import static spool.config.ValueType.oneOf;

import java.util.ArrayList;
import java.util.List;

/** The settings of TLS and SASL. A node and a client have most of them in common. */
public final class SecuritySettings {
    public static final Setting<String> KEYSTORE_LOCATION =
            new Setting<>("ssl.keystore.location", TEXT, null, "The file with our own key and certificates.");
    public static final Setting<String> KEYSTORE_TYPE =
            new Setting<>("ssl.keystore.type", TEXT, "JKS", "PKCS12, JKS or PEM.");
    public static final Setting<String> KEYSTORE_PASSWORD =
            new Setting<>("ssl.keystore.password", SECRET, null, "The key store's password.");
    public static final Setting<String> KEY_PASSWORD =
            new Setting<>("ssl.key.password", SECRET, null, "The key's password, if it is not the store's.");
    public static final Setting<String> KEYSTORE_KEY =
            new Setting<>("ssl.keystore.key", SECRET, null, "Instead of a file: our key, as PKCS #8 in PEM.");
    public static final Setting<String> KEYSTORE_CERTIFICATE_CHAIN = new Setting<>(
            "ssl.keystore.certificate.chain", SECRET, null, "Instead of a file: our certificates, in PEM.");
    public static final Setting<String> TRUSTSTORE_LOCATION = new Setting<>(
            "ssl.truststore.location", TEXT, null, "The file of certificates to trust. By default, the JDK's.");
    public static final Setting<String> TRUSTSTORE_TYPE =
            new Setting<>("ssl.truststore.type", TEXT, "JKS", "PKCS12, JKS or PEM.");
    public static final Setting<String> TRUSTSTORE_PASSWORD =
            new Setting<>("ssl.truststore.password", SECRET, null, "The trust store's password.");
    public static final Setting<String> TRUSTSTORE_CERTIFICATES = new Setting<>(
            "ssl.truststore.certificates", SECRET, null, "Instead of a file: the certificates to trust, in PEM.");
    public static final Setting<List<String>> ENABLED_PROTOCOLS =
            new Setting<>("ssl.enabled.protocols", LIST, "TLSv1.2,TLSv1.3", "The versions of TLS to speak.");
    public static final Setting<List<String>> CIPHER_SUITES =
            new Setting<>("ssl.cipher.suites", LIST, "", "The cipher suites to allow. By default, the JDK's.");
    public static final Setting<String> ENDPOINT_IDENTIFICATION = new Setting<>(
            "ssl.endpoint.identification.algorithm",
            oneOf("https", "HTTPS", ""),
            "https",
            "Whether a server's certificate must name the host that was called. Empty turns the check off.");
    public static final Setting<String> JAAS_CONFIG =
            new Setting<>("sasl.jaas.config", SECRET, null, "The user to log in as, and a PLAIN listener's users.");

    // Only for a node.
    public static final Setting<String> CLIENT_AUTH = new Setting<>(
            "ssl.client.auth", oneOf("none", "requested", "required"), "none", "Whether callers show a certificate.");
    public static final Setting<String> PRINCIPAL_MAPPING_RULES = new Setting<>(
            "ssl.principal.mapping.rules", TEXT, "DEFAULT", "How a certificate's subject becomes a user's name.");
    public static final Setting<List<String>> ENABLED_MECHANISMS =
            new Setting<>("sasl.enabled.mechanisms", LIST, "", "Any of PLAIN, SCRAM-SHA-256 and SCRAM-SHA-512.");
    public static final Setting<String> INTER_BROKER_PROTOCOL = new Setting<>(
            "security.inter.broker.protocol", TEXT, null, "Chooses the inter-broker listener by its protocol's name.");
    public static final Setting<String> INTER_BROKER_MECHANISM = new Setting<>(
            "sasl.mechanism.inter.broker.protocol",
            TEXT,
            null,
            "How this node logs in to brokers. By default, with the first mechanism that is enabled.");
    public static final Setting<String> CONTROLLER_MECHANISM = new Setting<>(
            "sasl.mechanism.controller.protocol",
            TEXT,
            null,
            "How this node logs in to controllers. By default, with the first mechanism that is enabled.");
    public static final Setting<String> INITIAL_USERS = new Setting<>(
            "sasl.scram.initial.users",
            SECRET,
            null,
            "The users of a cluster that has never had any: SCRAM-SHA-256=[name=admin,password=secret],...");
    public static final Setting<Integer> MAX_RECEIVE_SIZE =
            new Setting<>("sasl.server.max.receive.size", intFrom(1), "524288", "The largest request before a login.");
    public static final Setting<Long> MAX_REAUTH_MS =
            new Setting<>("connections.max.reauth.ms", longFrom(0), "0", "How long a login lasts. 0 is for ever.");
    public static final Setting<Integer> FAILED_AUTHENTICATION_DELAY_MS = new Setting<>(
            "connection.failed.authentication.delay.ms",
            intFrom(0),
            "100",
            "How long a caller waits to hear that its login failed.");

    // Only for a client.
    public static final Setting<String> MECHANISM =
            new Setting<>("sasl.mechanism", TEXT, null, "PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.");

    private static final List<Setting<?>> OF_BOTH = List.of(
            KEYSTORE_LOCATION,
            KEYSTORE_TYPE,
            KEYSTORE_PASSWORD,
            KEY_PASSWORD,
            KEYSTORE_KEY,
            KEYSTORE_CERTIFICATE_CHAIN,
            TRUSTSTORE_LOCATION,
            TRUSTSTORE_TYPE,
            TRUSTSTORE_PASSWORD,
            TRUSTSTORE_CERTIFICATES,
            ENABLED_PROTOCOLS,
            CIPHER_SUITES,
            ENDPOINT_IDENTIFICATION,
            JAAS_CONFIG);

    /** Each may follow {@code listener.name.<name>.}, to apply to that listener alone. */
    static final List<Setting<?>> OF_A_LISTENER = join(
            OF_BOTH,
            List.of(CLIENT_AUTH, PRINCIPAL_MAPPING_RULES, ENABLED_MECHANISMS, MAX_RECEIVE_SIZE, MAX_REAUTH_MS));

    static final List<Setting<?>> OF_A_NODE = join(
            OF_A_LISTENER,
            List.of(
                    INTER_BROKER_PROTOCOL,
                    INTER_BROKER_MECHANISM,
                    CONTROLLER_MECHANISM,
                    INITIAL_USERS,
                    FAILED_AUTHENTICATION_DELAY_MS));

    public static final List<Setting<?>> OF_A_CLIENT = join(OF_BOTH, List.of(MECHANISM));

    private SecuritySettings() {}

    private static List<Setting<?>> join(List<Setting<?>> some, List<Setting<?>> more) {
        var all = new ArrayList<>(some);
        all.addAll(more);
        return List.copyOf(all);
    }
}
