package spool.interop.security;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Certificate;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.harness.Io;
import spool.harness.Ports;
import spool.harness.Scratch;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.tools.Scripts;

/** One broker with a listener of each kind, which the tests share, and the settings of its clients. */
final class Secured {
    static final Certificate NODE = new Certificate("CN=node");
    static final Certificate ALICE = new Certificate("CN=Alice,OU=people");
    static final String USER = "alice";
    static final String PASSWORD = "alices-secret";
    static final int BRIEF_LOGIN_MS = 1000;

    enum Door {
        SSL("SSL"),
        MUTUAL("SSL"),
        RENEWED("SSL"),
        SASL_PLAINTEXT("SASL_PLAINTEXT"),
        SASL_SSL("SASL_SSL"),
        BRIEF("SASL_PLAINTEXT");

        final String protocol;
        final int port = Ports.free();

        Door(String protocol) {
            this.protocol = protocol;
        }

        String address() {
            return Ports.HOST + ":" + port;
        }
    }

    static final Path RENEWED_STORE = Scratch.newDirectory("renewed").resolve("keys.p12");
    static final Broker BROKER = start();

    private Secured() {}

    private static Broker start() {
        Io.unchecked(() -> Files.copy(NODE.pkcs12(), RENEWED_STORE));
        Cluster cluster = Cluster.spool().prepare();
        Broker broker = cluster.broker();
        var listeners = new StringJoiner(",").add(broker.setting("listeners"));
        var protocols = new StringJoiner(",");
        for (Door door : Door.values()) {
            listeners.add(door + "://" + door.address());
            protocols.add(door + ":" + door.protocol);
        }
        NODE.shown().forEach(broker::set);
        String credential = "=[name=" + USER + ",password=" + PASSWORD + "]";
        broker.set("listeners", listeners.toString())
                .set("listener.security.protocol.map", protocols.toString())
                .set("socket.send.buffer.bytes", "32768") // So that large replies leave in many partial writes.
                .set("listener.name.mutual.ssl.keystore.type", "JKS")
                .set("listener.name.mutual.ssl.keystore.location", NODE.jks().toString())
                .set("listener.name.mutual.ssl.client.auth", "required")
                .set("listener.name.mutual.ssl.truststore.type", "PEM")
                .set(
                        "listener.name.mutual.ssl.truststore.certificates",
                        text(ALICE.publicPem()) + text(NODE.publicPem()))
                .set("listener.name.mutual.ssl.principal.mapping.rules", "RULE:^CN=(.*),OU=people$/$1/L")
                .set("listener.name.renewed.ssl.keystore.location", RENEWED_STORE.toString())
                .set("listener.name.sasl_ssl.ssl.keystore.type", "PEM")
                .set("listener.name.sasl_ssl.ssl.keystore.location", NODE.pem().toString())
                .set("listener.name.brief.connections.max.reauth.ms", Integer.toString(BRIEF_LOGIN_MS))
                .set("sasl.enabled.mechanisms", "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512")
                .set(
                        "sasl.jaas.config",
                        module("PLAIN") + " required user_" + USER + "=\"" + PASSWORD + "\" user_bob=\"bobs\";")
                .set("sasl.scram.initial.users", "SCRAM-SHA-256" + credential + ",SCRAM-SHA-512" + credential)
                .set("connection.failed.authentication.delay.ms", "10");
        cluster.start();
        return broker;
    }

    private static String text(Path file) {
        return Io.unchecked(() -> Files.readString(file));
    }

    private static String module(String mechanism) {
        return "org.apache.kafka.common.security."
                + (mechanism.equals("PLAIN") ? "plain.PlainLoginModule" : "scram.ScramLoginModule");
    }

    /** @param mechanism null for no login */
    static Map<String, String> client(Door door, String mechanism) {
        var settings = new TreeMap<>(NODE.trusted());
        settings.put("bootstrap.servers", door.address());
        settings.put("security.protocol", door.protocol);
        if (door == Door.MUTUAL) settings.putAll(ALICE.shown());
        if (mechanism != null) settings.putAll(login(mechanism, USER, PASSWORD));
        return settings;
    }

    static Map<String, String> login(String mechanism, String user, String password) {
        return Map.of(
                "sasl.mechanism",
                mechanism,
                "sasl.jaas.config",
                module(mechanism) + " required username=\"" + user + "\" password=\"" + password + "\";");
    }

    /** As {@link JavaClients} takes them. */
    static String[] pairs(Map<String, String> settings) {
        return settings.entrySet().stream().map(Object::toString).toArray(String[]::new);
    }

    static Admin admin(Map<String, String> settings) {
        return Admin.create(new HashMap<String, Object>(settings));
    }

    /** One of our tools, with these settings in the file that {@code --command-config} names. */
    static Command tool(String name, Map<String, String> settings, String... arguments) {
        Path file = Scratch.newDirectory("client").resolve("client.properties");
        Io.unchecked(() -> Files.write(file, List.of(pairs(settings))));
        return Scripts.of(
                        name,
                        "--bootstrap-server",
                        settings.get("bootstrap.servers"),
                        "--command-config",
                        file.toString())
                .with(arguments);
    }

    static void awaitLogged(String text) {
        BROKER.process()
                .await(
                        "the log says '" + text + "'",
                        Brokers.PATIENCE,
                        () -> BROKER.process().output().contains(text));
    }

    /**
     * Writes the values with Kafka's producer, and returns the partition's first values as Kafka's consumer reads them.
     */
    static List<String> roundTrip(Map<String, String> settings, String topic, List<String> values) throws Exception {
        try (var producer = JavaClients.producer(BROKER, pairs(settings))) {
            var sent = values.stream()
                    .map(value -> producer.send(new ProducerRecord<>(topic, 0, null, value)))
                    .toList();
            for (var acknowledgement : sent) acknowledgement.get();
        }
        var read = new ArrayList<String>();
        var partition = new TopicPartition(topic, 0);
        try (var consumer = JavaClients.consumer(BROKER, pairs(settings))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            Await.until("the records come back", Brokers.PATIENCE, () -> {
                consumer.poll(Duration.ofMillis(20)).forEach(record -> read.add(record.value()));
                return read.size() >= values.size();
            });
        }
        return read;
    }
}
