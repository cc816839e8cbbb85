package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;

class JavaClientTest {
    private final Broker broker = Brokers.shared();

    @ParameterizedTest
    @CsvSource({"0, none", "1, none", "all, none", "0, gzip", "1, gzip", "all, gzip"})
    void recordsComeBackAsTheyWereSent(String acks, String codec) {
        Topic topic = Topic.create(1);
        List<ProducerRecord<String, String>> sent =
                IntStream.range(0, 500).mapToObj(i -> varied(topic, i)).toList();

        try (var producer = JavaClients.producer(broker, "acks=" + acks, "compression.type=" + codec)) {
            sent.forEach(producer::send);
        }

        Await.until("all are stored", Brokers.PATIENCE, () -> topic.endOffset(0) == sent.size());
        assertThat(JavaClients.readAll(topic, 0))
                .map(got ->
                        new ProducerRecord<>(got.topic(), 0, got.timestamp(), got.key(), got.value(), got.headers()))
                .isEqualTo(sent);
        assertThat(topic.batches(0)).map(batch -> batch.codec().toString()).containsOnly(codec);
    }

    private static ProducerRecord<String, String> varied(Topic topic, int i) {
        String key = i % 3 == 0 ? null : "열쇠".repeat(i % 4);
        String value = i % 7 == 0 ? null : "값 ".repeat(i % 100 == 1 ? 50_000 : i % 11);
        var record = new ProducerRecord<>(topic.name(), 0, System.currentTimeMillis() - i % 13, key, value);
        for (int header = 0; header < i % 4; header++) {
            record.headers().add("trace", header == 1 ? null : new byte[] {(byte) i});
        }
        return record;
    }

    @Test
    void firstSendCreatesItsTopic() throws Exception {
        String name = Topic.newName();

        try (var producer = JavaClients.producer(broker)) {
            assertThat(producer.send(new ProducerRecord<>(name, "hello")).get().offset())
                    .isZero();
        }

        assertThat(JavaClients.readAll(broker, name, 0))
                .map(ConsumerRecord::value)
                .containsExactly("hello");
    }

    @Test
    void consumerOfManyPartitionsFollowsALiveProducer() throws Exception {
        Topic topic = Topic.create(8);
        try (var producer = JavaClients.producer(broker);
                var consumer =
                        JavaClients.consumer(broker, "auto.offset.reset=earliest", "isolation.level=read_committed")) {
            consumer.assign(IntStream.range(0, 8)
                    .mapToObj(i -> new TopicPartition(topic.name(), i))
                    .toList());
            for (int i = 0; i < 24; i++) {
                RecordMetadata place = producer.send(new ProducerRecord<>(topic.name(), "key-" + i, "value-" + i))
                        .get();

                assertThat(consumer.poll(Brokers.PATIENCE))
                        .map(got -> got.topic() + "-" + got.partition() + "@" + got.offset() + " " + got.value())
                        .containsExactly(place + " value-" + i);
            }
        }
    }

    @Test
    void idleConsumerSendsAboutTwoFetchesASecond() {
        Topic topic = Topic.create(1);
        try (var consumer = JavaClients.consumer(broker, "fetch.max.wait.ms=500")) {
            consumer.assign(List.of(new TopicPartition(topic.name(), 0)));

            assertThat(consumer.poll(Duration.ofMillis(1400))).isEmpty();

            assertThat(consumer.metrics().values())
                    .filteredOn(metric -> metric.metricName().name().equals("fetch-total"))
                    .singleElement()
                    .satisfies(fetches ->
                            assertThat((double) fetches.metricValue()).isLessThanOrEqualTo(3));
        }
    }

    @Test
    void offsetsAreFoundByTime() {
        Topic topic = Topic.create(1);
        topic.append(0, Batches.at(1000, 2000, 3000).build());
        var partition = new TopicPartition(topic.name(), 0);

        try (var consumer = JavaClients.consumer(broker)) {
            OffsetAndTimestamp found =
                    consumer.offsetsForTimes(Map.of(partition, 1500L)).get(partition);

            assertThat(found).isEqualTo(new OffsetAndTimestamp(1, 2000, Optional.of(topic.leaderEpoch())));
            assertThat(consumer.offsetsForTimes(Map.of(partition, 3001L))).containsEntry(partition, null);
        }
    }

    @ParameterizedTest
    @CsvSource({"none", "gzip"})
    void appendTimeReplacesTheProducersTime(String codec) throws Exception {
        Topic topic = Topic.create(1, "message.timestamp.type=LogAppendTime");
        long beforeMs = System.currentTimeMillis();

        try (var producer = JavaClients.producer(broker, "compression.type=" + codec)) {
            long stampMs = producer.send(new ProducerRecord<>(topic.name(), 0, 5L, "key", "value"))
                    .get()
                    .timestamp();

            assertThat(stampMs).isBetween(beforeMs, System.currentTimeMillis());
            ConsumerRecord<String, String> got = Topic.only(JavaClients.readAll(topic, 0));
            assertThat(got.timestamp()).isEqualTo(stampMs);
            assertThat(got.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
            assertThat(topic.offsetAt(0, beforeMs).timestamp()).isEqualTo(stampMs);
        }
    }

    @Test
    void producerCarriesOnAfterARecordThatIsTooLarge() throws Exception {
        Topic topic = Topic.create(1, "max.message.bytes=1000");

        try (var producer = JavaClients.producer(broker)) {
            Future<RecordMetadata> large = producer.send(new ProducerRecord<>(topic.name(), "x".repeat(2000)));

            assertThatThrownBy(large::get).hasCauseInstanceOf(RecordTooLargeException.class);
            assertThat(producer.send(new ProducerRecord<>(topic.name(), "small"))
                            .get()
                            .offset())
                    .isZero();
        }
    }

    @Test
    void liveProducerRecoversWhenItsTopicIsMadeAgain() throws Exception {
        try (Cluster cluster = Brokers.ofItsOwn()
                        .set("auto.create.topics.enable", "false")
                        .start();
                var producer = JavaClients.producer(cluster.broker())) {
            Topic old = Topic.create(cluster.broker(), "orders", 1);
            producer.send(new ProducerRecord<>("orders", "old")).get();

            old.delete();
            Topic fresh = Topic.create(cluster.broker(), "orders", 1);

            assertThat(producer.send(new ProducerRecord<>("orders", "new"))
                            .get()
                            .offset())
                    .isZero();
            assertThat(Batches.values(fresh.batches(0))).containsExactly("new");
        }
    }
}
