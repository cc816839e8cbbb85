package spool.interop.transactions;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;

/** A connector that counts up from its stored offset, without end, a few records to a transaction. */
public final class NumberSource extends SourceConnector {
    static final String TOPIC = "numbers";

    @Override
    public String version() {
        return "1";
    }

    @Override
    public void start(Map<String, String> settings) {}

    @Override
    public Class<? extends Task> taskClass() {
        return Counter.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        return List.of(Map.of());
    }

    @Override
    public void stop() {}

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    /** The connector's one task. */
    public static final class Counter extends SourceTask {
        private static final Map<String, String> PARTITION = Map.of("counter", "only");
        private static final int PACE_MS = 20;

        private long next;

        @Override
        public String version() {
            return "1";
        }

        @Override
        public void start(Map<String, String> settings) {
            Map<String, Object> stored = context.offsetStorageReader().offset(PARTITION);
            next = stored == null ? 0 : (Long) stored.get("next");
        }

        @Override
        public List<SourceRecord> poll() throws InterruptedException {
            Thread.sleep(PACE_MS);
            var records = new ArrayList<SourceRecord>();
            for (int partition = 0; partition < 3; partition++) {
                String value = Long.toString(next++);
                records.add(new SourceRecord(
                        PARTITION, Map.of("next", next), TOPIC, partition, Schema.STRING_SCHEMA, value));
            }
            return records;
        }

        @Override
        public void stop() {}
    }
}
