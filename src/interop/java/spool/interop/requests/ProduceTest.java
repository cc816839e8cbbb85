package spool.interop.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.Topic.only;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.harness.Await;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.Metadata;
import spool.protocol.Payload;
import spool.protocol.Produce;
import spool.record.RecordBatch;

class ProduceTest extends SharedConnection {
    @Test
    void everyVersionFromThreeAppends() {
        Topic topic = Topic.create(1);
        for (int version : versionsFrom(3, Produce.API)) {
            var result = only(client.call(
                    Produce.API,
                    version,
                    topic.produceRequest(0, Batches.of("a", "b").bytes())));

            assertThat(result.errorCode()).isEqualTo(ErrorCode.NONE);
            assertThat(result.baseOffset()).isEqualTo(2L * (version - 3));
            assertThat(result.logAppendTimeMs()).isEqualTo(-1);
            if (version >= 5) assertThat(result.logStartOffset()).isZero();
        }
    }

    @Test
    void versionsForOlderRecordFormatsGetAnError() {
        Brokers.assumeSpool("Kafka closes the connection");
        Topic topic = Topic.create(1);

        for (int version = 0; version < 3; version++) {
            assertThat(only(client.call(
                                    Produce.API,
                                    version,
                                    topic.produceRequest(0, Batches.of("a").bytes())))
                            .errorCode())
                    .isEqualTo(ErrorCode.UNSUPPORTED_VERSION);
        }
        for (int version = 0; version < 4; version++) {
            assertThat(only(client.call(Fetch.API, version, topic.fetchRequest(Topic.from(0, 0))))
                            .errorCode())
                    .isEqualTo(ErrorCode.UNSUPPORTED_VERSION);
        }
        assertThat(topic.endOffset(0)).isZero();
    }

    @Test
    void acksZeroIsStoredAndNeverAnswered() {
        Topic topic = Topic.create(1);

        client.send(
                Produce.API,
                9,
                topic.produceRequest(0, Batches.of("quiet").bytes()).withAcks(0));

        assertThat(client.call(Metadata.API, topic.metadataRequest()).topics()).hasSize(1);
        Await.until("the record is there", Brokers.PATIENCE, () -> topic.endOffset(0) == 1);
    }

    @Test
    void acksZeroThatFailsClosesTheConnection() {
        Topic topic = Topic.create(1);

        client.send(
                Produce.API,
                9,
                topic.produceRequest(5, Batches.of("lost").bytes()).withAcks(0));

        assertThat(client.isClosedByBroker()).isTrue();
    }

    @Test
    void acksOfTwoIsRefused() {
        Topic topic = Topic.create(1);

        var response = client.call(
                Produce.API, topic.produceRequest(0, Batches.of("a").bytes()).withAcks(2));

        assertThat(only(response).errorCode()).isEqualTo(ErrorCode.INVALID_REQUIRED_ACKS);
        assertThat(topic.endOffset(0)).isZero();
    }

    @Test
    void badBatchDoesNotSpoilItsNeighboursInARequest() {
        Topic topic = Topic.create(3);
        RecordBatch damaged = Batches.of("b");
        damaged.bytes().put(damaged.sizeBytes() - 2, (byte) 'x');
        List<RecordBatch> batches = List.of(Batches.of("a"), damaged, Batches.of("c"));
        var partitions = IntStream.range(0, 3)
                .mapToObj(i -> new Produce.PartitionData(
                        i, new Payload.InMemory(batches.get(i).bytes())))
                .toList();
        var topics = List.of(new Produce.TopicData(topic.name(), topic.id(), partitions));

        var response = client.call(Produce.API, topic.produceRequest(0, null).withTopicData(topics));

        assertThat(only(response.responses()).partitionResponses())
                .map(result -> result.index() + " " + result.errorCode())
                .containsExactlyInAnyOrder("0 NONE", "1 CORRUPT_MESSAGE", "2 NONE");
        assertThat(IntStream.range(0, 3).mapToObj(topic::endOffset)).containsExactly(1L, 0L, 1L);
    }

    @Test
    void leaderEpochAndBaseOffsetOfABatchAreTheBrokersToSet() {
        Topic topic = Topic.create(1);
        RecordBatch batch = Batches.of("a");

        batch.placeAt(0, 77);
        topic.append(0, batch);
        assertThat(only(topic.batches(0)).leaderEpoch()).isEqualTo(topic.leaderEpoch());
        assertThat(only(topic.batches(0)).checksum()).isEqualTo(batch.checksum());

        Brokers.assumeSpool("Kafka refuses a base offset other than 0");
        batch.placeAt(500, 0);
        assertThat(topic.append(0, batch)).isEqualTo(1);
    }

    @Test
    void wrongMaxTimestampIsPutRight() {
        Topic topic = Topic.create(1);
        RecordBatch batch = Batches.at(1000, 3000, 2000).build();
        batch.setMaxTimestamp(-1);

        topic.append(0, batch);

        assertThat(only(topic.batches(0)).maxTimestamp()).isEqualTo(3000);
        assertThat(only(topic.batches(0)).checksumMatches()).isTrue();
    }

    @Test
    void producerCannotPassItsOwnTimeOffAsTheBrokers() {
        Topic topic = Topic.create(1);
        RecordBatch batch = Batches.at(1000).build();
        batch.stampLogAppendTime(1000);

        topic.produce(0, batch);

        assertThat(topic.batches(0)).noneMatch(RecordBatch::hasLogAppendTime);
    }

    @Test
    void topicsOwnCodecReplacesTheProducers() {
        Topic packed = Topic.create(1, "compression.type=gzip");
        Topic plain = Topic.create(1, "compression.type=uncompressed");

        packed.append(0, Batches.of("a", "b"));
        plain.append(0, Batches.builder("a", "b").build(Codec.GZIP, new Compression()));

        assertThat(only(packed.batches(0)).codec()).isEqualTo(Codec.GZIP);
        assertThat(only(plain.batches(0)).codec()).isEqualTo(Codec.NONE);
        for (Topic topic : List.of(packed, plain)) {
            assertThat(JavaClients.readAll(topic, 0))
                    .map(record -> record.value())
                    .containsExactly("a", "b");
        }
    }
}
