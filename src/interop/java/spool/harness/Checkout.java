package spool.harness;

import java.nio.file.Path;

/** Where things are. The Makefile sets the properties; without them, the working directory is the checkout. */
public final class Checkout {
    private Checkout() {}

    public static Path root() {
        return place("spool.root", Path.of("").toAbsolutePath());
    }

    public static Path jar() {
        return root().resolve("build/broker.jar");
    }

    /** The jars of Apache Kafka 4.4's broker, clients and tools. */
    public static Path kafkaLib() {
        return place("spool.kafka.lib", root().resolve("build/lib/kafka"));
    }

    /** The jars of Apache Kafka 3.9's client. */
    public static Path kafka39Lib() {
        return place("spool.kafka39.lib", root().resolve("build/lib/kafka-3.9"));
    }

    private static Path place(String property, Path usual) {
        return Path.of(System.getProperty(property, usual.toString()));
    }
}
