package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.harness.Await;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;

/** Retention, DeleteRecords and compaction, as other people's clients see them. */
class CleanupTest {
    /** Batches that lose their head, their tail, their middle and everything. A key alone is a tombstone. */
    private static final List<String> BATCHES = List.of(
            "a=0 b=1", "a=2 c=3", "d=4 a=5 b=6", "a=7", "e=8 a=9 f=10", "b=11 a=12", "g=13 b", "a=15 g", "z=17", "z");

    private static final List<String> SURVIVORS = List.of("3 c=3", "4 d=4", "8 e=8", "10 f=10", "15 a=15");
    private static final int END = 19;

    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Brokers.ofItsOwn()
                .set("log.cleaner.backoff.ms", "20")
                .set("log.retention.check.interval.ms", "20")
                .set("log.initial.task.delay.ms", "0")
                .start();
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static Topic create(String... settings) {
        return Topic.create(cluster.broker(), Topic.newName(), 1, settings);
    }

    private static Topic compactedLog(String codec) {
        Topic topic = create(
                "cleanup.policy=compact",
                "delete.retention.ms=1",
                "max.compaction.lag.ms=50",
                "min.cleanable.dirty.ratio=0");
        try (var producer = JavaClients.producer(topic.broker(), "compression.type=" + codec, "linger.ms=5000")) {
            for (String batch : BATCHES) {
                for (String record : batch.split(" ")) {
                    String[] parts = record.split("=");
                    producer.send(new ProducerRecord<>(topic.name(), parts[0], parts.length == 1 ? null : parts[1]));
                }
                producer.flush();
            }
        }
        Brokers.assumeSpool("Kafka drops tombstones only in a pass that new records bring about");
        Await.until("only the survivors are left", Brokers.PATIENCE, () -> storedRecords(topic) == SURVIVORS.size());
        return topic;
    }

    private static int storedRecords(Topic topic) {
        int count = 0;
        for (long offset = 0; offset < END; ) {
            for (RecordBatch batch : Batches.in(topic.fetch(Topic.from(0, offset)))) {
                count += batch.recordCount();
                offset = batch.nextOffset();
            }
        }
        return count;
    }

    private static List<String> survivorsFrom(int offset) {
        return SURVIVORS.stream()
                .filter(line -> Integer.parseInt(line.split(" ")[0]) >= offset)
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"none, 1", "none, 1000000", "gzip, 1", "snappy, 1", "lz4, 1", "zstd, 1"})
    void theJavaConsumerReadsACompactedLogFromEveryOffset(String codec, int fetchBytes) {
        Topic topic = compactedLog(codec);
        var partition = new TopicPartition(topic.name(), 0);
        try (var consumer = JavaClients.consumer(
                topic.broker(), "max.partition.fetch.bytes=" + fetchBytes, "fetch.max.wait.ms=1")) {
            consumer.assign(List.of(partition));
            for (int offset = 0; offset < END; offset++) {
                consumer.seek(partition, offset);
                var read = new ArrayList<String>();
                Await.until("the consumer reaches the end", Brokers.PATIENCE, () -> {
                    consumer.poll(Duration.ofMillis(2))
                            .forEach(record -> read.add(record.offset() + " " + record.key() + "=" + record.value()));
                    return consumer.position(partition) == END;
                });
                assertThat(read).as("from %d", offset).isEqualTo(survivorsFrom(offset));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"none, 1", "snappy, 1000000"})
    void kcatReadsACompactedLogFromEveryOffset(String codec, int fetchBytes) {
        Topic topic = compactedLog(codec);
        for (int offset = 0; offset < END; offset++) {
            Command kcat = Command.of("kcat", "-b", topic.broker().address(), "-t", topic.name(), "-p", "0", "-C", "-e")
                    .with("-o", Integer.toString(offset), "-f", "%o %k=%s\\n", "-X", "check.crcs=true")
                    .with("-X", "fetch.wait.max.ms=1", "-X", "max.partition.fetch.bytes=" + fetchBytes);
            assertThat(kcat.run().orThrow().lines()).as("from %d", offset).isEqualTo(survivorsFrom(offset));
        }
    }

    @Test
    void aTombstoneKeepsItsTimeWhenItIsGivenAHorizon() {
        Topic topic = create("cleanup.policy=compact", "segment.ms=1", "min.cleanable.dirty.ratio=0");
        topic.append(
                0,
                new BatchBuilder()
                        .add(1000, new byte[] {'a'}, new byte[1])
                        .add(2000, new byte[] {'a'}, null)
                        .build());
        Await.until("the batch has a horizon", Brokers.PATIENCE, () -> {
            topic.append(
                    0,
                    new BatchBuilder()
                            .add(System.currentTimeMillis(), new byte[] {'b'}, new byte[1])
                            .build());
            return topic.batches(0).get(0).hasDeleteHorizon();
        });
        var first = JavaClients.readAll(topic, 0).get(0);
        assertThat(List.of(first.offset(), first.timestamp())).containsExactly(1L, 2000L);
        assertThat(first.value()).isNull();
    }

    @Test
    void recordsExpireAndTheOffsetsGoOn() {
        Topic topic = create("retention.ms=60000");
        topic.append(0, Batches.at(1000, 2000).build());
        Await.until(
                "they expire",
                Brokers.PATIENCE,
                () -> topic.offsetAt(0, Topic.EARLIEST).offset() == 2);
        assertThat(topic.fetch(Topic.from(0, 1)).errorCode()).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);
        assertThat(topic.append(0, Batches.at(System.currentTimeMillis()).build()))
                .isEqualTo(2);
    }

    @Test
    void deleteRecordsMovesTheStartAndNeverBack() throws Exception {
        Topic topic = create("retention.ms=-1");
        topic.append(0, Batches.of("a", "b", "c"));
        assertThat(deleteBefore(topic, 2)).isEqualTo(2);
        assertThat(JavaClients.readAll(topic, 0)).map(record -> record.value()).containsExactly("c");
        assertThat(deleteBefore(topic, 1)).isEqualTo(2);
        assertThatThrownBy(() -> deleteBefore(topic, 4)).hasCauseInstanceOf(OffsetOutOfRangeException.class);
        assertThatThrownBy(() -> deleteBefore(topic, -2)).hasCauseInstanceOf(OffsetOutOfRangeException.class);
        assertThat(deleteBefore(topic, -1)).isEqualTo(3);
        assertThat(deleteBefore(create(), -1)).isZero();
        assertThatThrownBy(() -> deleteBefore(create("cleanup.policy=compact"), 0))
                .hasCauseInstanceOf(PolicyViolationException.class);
    }

    @Test
    void aDeletionOutlivesAKill() throws Exception {
        Brokers.assumeSpool("Kafka's start offset goes back");
        Topic topic = create("retention.ms=-1");
        topic.append(0, Batches.of("a", "b", "c"));
        deleteBefore(topic, 2);
        topic.broker().kill();
        topic.broker().start();
        topic.awaitLeader(0);
        assertThat(topic.offsetAt(0, Topic.EARLIEST).offset()).isEqualTo(2);
    }

    private static long deleteBefore(Topic topic, long offset) throws InterruptedException, ExecutionException {
        var partition = new TopicPartition(topic.name(), 0);
        try (var admin = JavaClients.admin(topic.broker())) {
            return admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset)))
                    .lowWatermarks()
                    .get(partition)
                    .get()
                    .lowWatermark();
        }
    }
}
