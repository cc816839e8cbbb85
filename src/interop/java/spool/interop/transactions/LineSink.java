package spool.interop.transactions;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;

/** A connector that prints each record's value on the worker's standard output. */
public final class LineSink extends SinkConnector {
    static final String PREFIX = "sunk ";

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    @Override
    public Class<? extends Task> taskClass() {
        return Printer.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return List.of(Map.of("topics", NumberSource.TOPIC));
    }

    @Override
    public String version() {
        return "1";
    }

    @Override
    public void start(Map<String, String> settings) {}

    @Override
    public void stop() {}

    /** The connector's one task. */
    public static final class Printer extends SinkTask {
        @Override
        public void put(Collection<SinkRecord> records) {
            records.forEach(record -> System.out.println(PREFIX + record.value()));
        }

        @Override
        public String version() {
            return "1";
        }

        @Override
        public void start(Map<String, String> settings) {}

        @Override
        public void stop() {}
    }
}
