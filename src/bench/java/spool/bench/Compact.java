package spool.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import spool.harness.Await;

/**
 * Writes each key once and then as many updates to random keys, and times compaction from when the topic's policy asks
 * for it. The log ends with one more key, twice. Both brokers swap segments in oldest first, so they are done once the
 * first of those two has gone.
 */
record Compact(Subject subject, int fullKeys) implements Trial {
    private static final int VALUE_BYTES = 100;
    private static final int KEY_BYTES = 12;

    static Trial on(Stage stage, int keys) {
        return new Compact(stage.fresh(Map.of("log.cleaner.backoff.ms", "10")), keys);
    }

    @Override
    public List<Double> run(Duration length) {
        int keys = (int) Trial.scale(fullKeys, length);
        Topic topic = subject.createTopic(1);
        int[] lastOffsets = fill(topic, keys);
        subject.sync();

        var meter = new Meter(subject.cluster());
        set(topic, Map.of("cleanup.policy", "compact"));
        try (var wire = new Wire(topic.leader(0), 1 << 20)) {
            Await.until("compaction ends", Subject.PATIENCE.multipliedBy(10), () -> !holds(wire, topic, 2L * keys));
        }
        Meter.Reading reading = meter.read();

        check(topic, lastOffsets);
        subject.delete(topic);
        return List.of(reading.seconds() * 1e3, reading.cpuSeconds() * 1e3);
    }

    /** Returns each key's last offset. */
    private int[] fill(Topic topic, int keys) {
        var lastOffsets = new int[keys + 2];
        var random = new Random(1);
        byte[] value = Batch.random(1, VALUE_BYTES).values().get(0);
        try (var producer = JavaProduce.connect(subject, topic, Map.of())) {
            for (int offset = 0; offset < 2 * keys + 2; offset++) {
                int key = offset < keys ? offset : offset < 2 * keys ? random.nextInt(keys) : keys;
                lastOffsets[key] = offset;
                producer.send(new ProducerRecord<>(topic.name(), keyOf(key), value));
            }
            producer.flush();
            // The active segment is never compacted, so a record is sent to start another.
            set(topic, Map.of("segment.ms", "1", "min.cleanable.dirty.ratio", "0"));
            LockSupport.parkNanos(Duration.ofMillis(300).toNanos());
            lastOffsets[keys + 1] =
                    (int) Subject.get(producer.send(new ProducerRecord<>(topic.name(), keyOf(keys + 1), value)))
                            .offset();
        }
        return lastOffsets;
    }

    private static byte[] keyOf(int key) {
        return ByteBuffer.allocate(KEY_BYTES)
                .put("customer".getBytes(UTF_8))
                .putInt(key)
                .array();
    }

    private void set(Topic topic, Map<String, String> settings) {
        var changes = new ArrayList<AlterConfigOp>();
        settings.forEach((name, value) ->
                changes.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET)));
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
        Subject.get(subject.admin()
                .incrementalAlterConfigs(Map.of(resource, changes))
                .all());
    }

    /** It asks seldom enough to cost either broker next to nothing. */
    private static boolean holds(Wire wire, Topic topic, long offset) {
        LockSupport.parkNanos(Duration.ofMillis(8).toNanos());
        var reply = wire.call(Fetcher.request(topic, 0, offset, 1), Fetcher.VERSION, FetchResponseData::new)
                .responses()
                .get(0)
                .partitions()
                .get(0);
        if (reply.errorCode() != 0) return true;
        for (var record : FetchResponse.recordsOrFail(reply).records()) {
            if (record.offset() >= offset) return record.offset() == offset;
        }
        return false;
    }

    private void check(Topic topic, int[] lastOffsets) {
        var settings = subject.clientSettings(Map.of("max.poll.records", "100000"));
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.assign(topic.partitions());
            consumer.seekToBeginning(topic.partitions());
            for (int left = lastOffsets.length; left > 0; ) {
                var records = consumer.poll(Subject.PATIENCE);
                if (records.isEmpty()) throw new IllegalStateException(left + " keys were lost");
                for (var record : records) {
                    if (lastOffsets[ByteBuffer.wrap(record.key()).getInt(KEY_BYTES - Integer.BYTES)]
                            != record.offset()) {
                        throw new IllegalStateException("The record at " + record.offset() + " is not its key's last");
                    }
                }
                left -= records.count();
            }
        }
    }
}
