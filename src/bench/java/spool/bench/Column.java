package spool.bench;

import java.util.Locale;
import java.util.Map;
import spool.harness.Checkout;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.harness.Product;

/** A broker, and how it is set up. */
enum Column {
    KAFKA("Kafka", Map.of()),
    SPOOL("Spool", Map.of()),
    KAFKA_FLUSHING("Kafka, flush.messages=1", Map.of("flush.messages", "1")),
    SPOOL_CACHING("Spool, write.caching=true", Map.of("write.caching", "true")),
    SPOOL_2MS("Spool, 2 ms flushes", Map.of());

    private final String title;
    private final Map<String, String> topicSettings;

    Column(String title, Map<String, String> topicSettings) {
        this.title = title;
        this.topicSettings = topicSettings;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String title() {
        return title;
    }

    Map<String, String> topicSettings() {
        return topicSettings;
    }

    Cluster.Builder cluster(Options options) {
        String[] jvmOptions = options.spoolJvmOptions.toArray(String[]::new);
        return switch (this) {
            case KAFKA, KAFKA_FLUSHING -> kafka();
            case SPOOL, SPOOL_CACHING -> spool(Product.spool(jvmOptions), options);
            case SPOOL_2MS -> spool(onSlowDisk(jvmOptions), options);
        };
    }

    /** Left alone, Kafka would keep a deleted topic's files for a minute, in which the runs would fill the disk. */
    private static Cluster.Builder kafka() {
        return Cluster.kafka().set("log.segment.delete.delay.ms", "100").set("log.initial.task.delay.ms", "100");
    }

    private static Product onSlowDisk(String... jvmOptions) {
        String classPath = Checkout.jar() + ":" + Checkout.root().resolve("build/bench");
        return settingsFile ->
                Command.java(jvmOptions).with("-cp", classPath, SlowDisk.class.getName(), settingsFile.toString());
    }

    private static Cluster.Builder spool(Product product, Options options) {
        Cluster.Builder cluster = Cluster.of(product);
        options.spoolSettings.forEach(cluster::set);
        return cluster;
    }
}
