package spool.bench;

import java.util.Map;
import spool.harness.Broker;
import spool.harness.Cluster;

/** Provides one column's brokers. Only one cluster runs at a time, so that it has the machine to itself. */
final class Stage implements AutoCloseable {
    private final Column column;
    private final Options options;
    private Cluster cluster;
    private Subject subject;

    Stage(Column column, Options options) {
        this.column = column;
        this.options = options;
    }

    boolean isKafka() {
        return column == Column.KAFKA || column == Column.KAFKA_FLUSHING;
    }

    /** The running cluster, still warm from earlier rows, if it has that size. */
    Subject shared(int nodes) {
        return subject != null && !subject.usesTls() && cluster.brokers().size() == nodes ? subject : fresh(nodes);
    }

    /** Three JVMs on few cores compile so slowly that their figures look level long before they are. */
    boolean isStillCold() {
        return subject != null
                && cluster.brokers().size() > 1
                && subject.age().compareTo(options.warmLimit.multipliedBy(isKafka() ? 6 : 2)) < 0;
    }

    Subject fresh(int nodes) {
        unlaunched(nodes);
        return start();
    }

    /** One node, with these settings for either broker. */
    Subject fresh(Map<String, String> settings) {
        settings.forEach(unlaunched(1).broker()::set);
        return start();
    }

    private Subject start() {
        cluster.start();
        subject = new Subject(cluster, column.topicSettings());
        return subject;
    }

    /** One broker, whose raw rows use TLS. */
    Subject withTls() {
        if (subject != null && subject.usesTls()) return subject;
        TlsPort port = TlsPort.addTo(unlaunched(1).broker());
        cluster.start();
        subject = new Subject(cluster, column.topicSettings());
        subject.useTls(port);
        return subject;
    }

    Cluster unlaunched(int nodes) {
        close();
        cluster = column.cluster(options).nodes(nodes).prepare();
        return cluster;
    }

    /** Kills a cluster that failed a row, so that the next row gets a new one, and returns what it logged. */
    String abandon() {
        if (cluster == null) return "";
        var output = new StringBuilder();
        for (Broker broker : cluster.brokers()) {
            broker.kill();
            output.append(broker.process().output());
        }
        close();
        return output.toString();
    }

    @Override
    public void close() {
        if (subject != null) subject.close();
        if (cluster != null) {
            // A profiler writes its recording when the JVM exits in good order.
            boolean profiling = !options.spoolJvmOptions.isEmpty();
            if (profiling) cluster.brokers().stream().filter(Broker::isRunning).forEach(Broker::stop);
            cluster.close();
        }
        subject = null;
        cluster = null;
    }
}
