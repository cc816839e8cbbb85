package spool.interop.codecs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.Topic.only;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.harness.Command;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.RawClient;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Produce;
import spool.record.Buffers;
import spool.record.RecordBatch;

/** Each codec through a broker, with other people's clients at both ends. */
class CompressedTopicTest {
    private static final int LENGTH_AT = 8;
    private static final int CODEC_AT = 22;

    /** Several blocks of every codec. */
    private static final List<String> LINES = IntStream.range(0, 300)
            .mapToObj(seed -> new String(Sample.JSON.make(1000, new Random(seed)), UTF_8).replace('\n', ' '))
            .toList();

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void javaProducersBatchesReachBothConsumers(Codec codec) {
        Topic topic = Topic.create(1);
        try (var producer = JavaClients.producer(
                topic.broker(), "compression.type=" + codec, "batch.size=500000", "linger.ms=60000")) {
            LINES.forEach(line -> producer.send(new ProducerRecord<>(topic.name(), line)));
        }

        assertHoldsLines(topic, codec);
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void kcatsBatchesReachBothConsumers(Codec codec) {
        Topic topic = Topic.create(1);

        kcat(topic, "-P", "-z", codec.toString(), "-X", "linger.ms=20000", "-X", "batch.num.messages=" + LINES.size())
                .stdin(String.join("\n", LINES) + "\n")
                .run()
                .orThrow();

        assertHoldsLines(topic, codec);
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void topicsOwnCodecReplacesTheProducers(Codec codec) {
        Topic topic = Topic.create(1, "compression.type=" + codec);

        topic.append(0, Batches.builder(LINES.toArray(String[]::new)).build(Codec.GZIP, new Compression()));

        assertHoldsLines(topic, codec);
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void batchIsStoredAsItCameAndSearchedByTime(Codec codec) {
        Topic topic = Topic.create(1, "compression.type=" + codec);
        RecordBatch sent =
                packed(Batches.at(1000, 2000, 3000).build(), codec, plain -> Reference.encodeFast(codec, plain));

        topic.append(0, sent);

        assertThat(only(topic.batches(0)).checksum()).isEqualTo(sent.checksum());
        assertThat(topic.offsetAt(0, 1500).offset()).isEqualTo(1);
    }

    @Test
    void javaBatchThatExpandsToTwentyMegabytesIsStored() {
        Topic topic = Topic.create(1);
        String value = LINES.get(0).repeat(20_000);
        try (var producer =
                JavaClients.producer(topic.broker(), "compression.type=zstd", "max.request.size=30000000")) {
            producer.send(new ProducerRecord<>(topic.name(), value));
        }

        assertThat(only(topic.batches(0)).codec()).isEqualTo(Codec.ZSTD);
        assertThat(only(JavaClients.readAll(topic, 0)).value().equals(value)).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void damagedBatchIsRefusedAsCorrupt(Codec codec) {
        Brokers.assumeSpool("Kafka's error depends on the codec");
        Topic topic = Topic.create(1);
        RecordBatch batch = packed(
                Batches.of(LINES.get(0)), codec, plain -> Arrays.copyOf(Reference.encodeFast(codec, plain), 100));

        assertThat(topic.produce(0, batch).errorCode()).isEqualTo(ErrorCode.CORRUPT_MESSAGE);
        assertThat(topic.endOffset(0)).isZero();
    }

    /** The neighbour writes to the same partition, so the offsets show whom the worker served first. */
    @Test
    void floodOfBatchesThatExpandPastTheLimitDoesNotHoldUpANeighbour() {
        Brokers.assumeSpool("Kafka has no limit by default");
        Topic topic = Topic.create(1);
        byte[] frame = Reference.zstdStream(new byte[1_000_000], 3, 1_000_000);
        var gigabyte = ByteBuffer.allocate(1000 * frame.length);
        while (gigabyte.hasRemaining()) gigabyte.put(frame);
        RecordBatch huge = packed(Batches.of("unused"), Codec.ZSTD, plain -> gigabyte.array());
        int version = Produce.API.highestVersion();

        try (var flooder = new RawClient(topic.broker());
                var neighbour = new RawClient(topic.broker())) {
            var refusals = Stream.generate(
                            () -> flooder.send(Produce.API, version, topic.produceRequest(0, huge.bytes())))
                    .limit(200)
                    .toList();
            var last = flooder.send(
                    Produce.API,
                    version,
                    topic.produceRequest(0, Batches.of("flooder").bytes()));
            neighbour.call(
                    Produce.API, topic.produceRequest(0, Batches.of("neighbour").bytes()));

            assertThat(refusals).map(reply -> only(reply.get())).allSatisfy(refusal -> {
                assertThat(refusal.errorCode()).isEqualTo(ErrorCode.INVALID_RECORD);
                assertThat(refusal.errorMessage()).contains("expands past the limit");
            });
            last.get();
        }
        assertThat(Batches.values(topic.batches(0))).containsExactly("neighbour", "flooder");
    }

    /**
     * librdkafka stops compressing, and says nothing, if it dislikes a broker's versions. So look at what is stored.
     */
    private static void assertHoldsLines(Topic topic, Codec codec) {
        assertThat(only(topic.batches(0)).codec()).isEqualTo(codec);
        assertThat(JavaClients.readAll(topic, 0)).map(ConsumerRecord::value).isEqualTo(LINES);
        assertThat(kcat(topic, "-C", "-e", "-o", "beginning", "-X", "fetch.wait.max.ms=10")
                        .run()
                        .orThrow()
                        .lines())
                .isEqualTo(LINES);
    }

    private static RecordBatch packed(RecordBatch plain, Codec codec, UnaryOperator<byte[]> encoder) {
        byte[] records = encoder.apply(Buffers.toArray(plain.bytes().position(RecordBatch.HEADER_BYTES)));
        ByteBuffer bytes = ByteBuffer.allocate(RecordBatch.HEADER_BYTES + records.length)
                .put(plain.bytes().limit(RecordBatch.HEADER_BYTES))
                .put(records)
                .put(CODEC_AT, (byte) codec.id());
        var batch = new RecordBatch(bytes.putInt(LENGTH_AT, bytes.capacity() - LENGTH_AT - Integer.BYTES));
        batch.setMaxTimestamp(batch.maxTimestamp()); // This makes the checksum right again.
        return batch;
    }

    private static Command kcat(Topic topic, String... arguments) {
        return Command.of("kcat", "-b", topic.broker().address(), "-t", topic.name())
                .with(arguments);
    }
}
