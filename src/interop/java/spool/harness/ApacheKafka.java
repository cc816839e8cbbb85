package spool.harness;

import java.nio.file.Path;
import java.util.Map;

/** Apache Kafka's broker, with the heap and collector that its start script gives it. */
final class ApacheKafka implements Product {
    @Override
    public Command launch(Path settingsFile) {
        return Command.java("-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=20")
                .with("-XX:InitiatingHeapOccupancyPercent=35", "-XX:+ExplicitGCInvokesConcurrent")
                .with("-cp", Checkout.kafkaLib() + "/*", "kafka.Kafka", settingsFile.toString());
    }

    @Override
    public boolean needsQuorumSettings() {
        return true;
    }

    /** Kafka's internal topics ask for three replicas, and are never created on a smaller cluster. */
    @Override
    public Map<String, String> settings(int nodes) {
        if (nodes >= 3) return Map.of();
        return Map.of(
                "offsets.topic.replication.factor", "1",
                "transaction.state.log.replication.factor", "1",
                "transaction.state.log.min.isr", "1",
                "share.coordinator.state.topic.replication.factor", "1",
                "share.coordinator.state.topic.min.isr", "1");
    }

    @Override
    public void format(Path settingsFile, String clusterId) {
        Command.kafkaTool("kafka.tools.StorageTool", "format", "--cluster-id=" + clusterId)
                .with("--config", settingsFile.toString())
                .run()
                .orThrow();
    }
}
