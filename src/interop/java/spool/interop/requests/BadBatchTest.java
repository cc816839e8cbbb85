package spool.interop.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static spool.interop.Topic.only;
import static spool.protocol.ErrorCode.CORRUPT_MESSAGE;
import static spool.protocol.ErrorCode.INVALID_RECORD;
import static spool.protocol.ErrorCode.INVALID_TIMESTAMP;
import static spool.protocol.ErrorCode.MESSAGE_TOO_LARGE;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Produce;
import spool.record.BatchBuilder;
import spool.record.Buffers;
import spool.record.RecordBatch;
import spool.record.Varints;

/** One bad batch for each rule. Each is refused, leaves nothing behind, and does not hinder the next. */
class BadBatchTest extends SharedConnection {
    private static final int LENGTH_AT = 8;
    private static final int MAGIC_AT = 16;
    private static final int CODEC_AT = 22;
    private static final int LAST_OFFSET_DELTA_AT = 23;
    private static final int COUNT_AT = 57;
    private static final int RECORD_LENGTH_AT = 61;
    private static final int OFFSET_DELTA_AT = 64;
    private static final int VALUE_LENGTH_AT = 66;
    private static final long YEAR_2100_MS = 4_102_444_800_000L;

    static Stream<Arguments> brokenRules() {
        int size = two().sizeBytes();
        RecordBatch unnumbered = two();
        unnumbered.stampProducer(5, 0, RecordBatch.NO_SEQUENCE);
        return Stream.of(
                arguments("no bytes", ByteBuffer.allocate(0), INVALID_RECORD),
                arguments("half a header", two().bytes().limit(30), INVALID_RECORD),
                arguments("a batch cut short", two().bytes().limit(size - 1), INVALID_RECORD),
                arguments(
                        "two batches",
                        ByteBuffer.allocate(2 * size)
                                .put(two().bytes())
                                .put(two().bytes())
                                .flip(),
                        INVALID_RECORD),
                arguments("a negative length", two().bytes().putInt(LENGTH_AT, -5), CORRUPT_MESSAGE),
                arguments("magic 1", kafkas(1, Codec.NONE), INVALID_RECORD),
                arguments("magic 9", two().bytes().put(MAGIC_AT, (byte) 9), CORRUPT_MESSAGE),
                arguments("a wrong checksum", two().bytes().put(size - 2, (byte) 'x'), CORRUPT_MESSAGE),
                arguments(
                        "over max.message.bytes",
                        Batches.of("x".repeat(1024 * 1024)).bytes(),
                        MESSAGE_TOO_LARGE),
                arguments("no records", new BatchBuilder().build().bytes(), INVALID_RECORD),
                arguments(
                        "a count at odds with the offsets",
                        edited(two(), bytes -> bytes.putInt(COUNT_AT, 3)),
                        INVALID_RECORD),
                arguments("fewer records than counted", counted(two(), 3), INVALID_RECORD),
                arguments("more records than counted", counted(two(), 1), INVALID_RECORD),
                arguments("fewer gzip records than counted", counted(gzip(two()), 3), INVALID_RECORD),
                arguments("more gzip records than counted", counted(gzip(two()), 1), INVALID_RECORD),
                arguments(
                        "a record past the end",
                        edited(two(), bytes -> bytes.put(RECORD_LENGTH_AT, (byte) 126)),
                        INVALID_RECORD),
                arguments(
                        "a value past its record",
                        edited(two(), bytes -> bytes.put(VALUE_LENGTH_AT, (byte) 10)),
                        INVALID_RECORD),
                arguments(
                        "a control batch",
                        Batches.builder("a").control().build().bytes(),
                        INVALID_RECORD),
                arguments("a producer id with no sequence", unnumbered.bytes(), INVALID_RECORD),
                arguments(
                        "a time in 2100", Batches.at(1000, YEAR_2100_MS).build().bytes(), INVALID_TIMESTAMP));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("brokenRules")
    void getsKafkasErrorCode(String rule, ByteBuffer bytes, ErrorCode expected) {
        assertThat(refusalOf(bytes).errorCode()).as(rule).isEqualTo(expected);
    }

    static Stream<Arguments> faultsThatKafkaHasNoCodeFor() {
        return Stream.of(
                arguments("null", null),
                arguments("codec 7", edited(two(), bytes -> bytes.put(CODEC_AT, (byte) 7))),
                arguments("gzip that is not", edited(two(), bytes -> bytes.put(CODEC_AT, (byte) 1))),
                arguments("offsets out of order", edited(two(), bytes -> bytes.put(OFFSET_DELTA_AT, (byte) 8))),
                arguments(
                        "bytes after the batch",
                        ByteBuffer.allocate(two().sizeBytes() + 3)
                                .put(two().bytes())
                                .clear()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faultsThatKafkaHasNoCodeFor")
    void isRefusedAsInvalid(String fault, ByteBuffer bytes) {
        Brokers.assumeSpool("Kafka stores some of these, and has an unknown error or no answer for the rest");
        assertThat(refusalOf(bytes).errorCode()).as(fault).isIn(INVALID_RECORD, CORRUPT_MESSAGE);
    }

    @Test
    void recordWithNoKeyOnACompactedTopicIsNamed() {
        Topic topic = Topic.create(1, "cleanup.policy=compact");
        byte[] key = {1};
        RecordBatch batch = new BatchBuilder()
                .add(1, key, key)
                .add(1, null, key)
                .add(1, key, null)
                .build();

        Produce.PartitionResult result = topic.produce(0, batch);

        assertThat(result.errorCode()).isEqualTo(INVALID_RECORD);
        assertThat(result.recordErrors()).map(Produce.RecordError::batchIndex).containsExactly(1);
        assertThat(topic.endOffset(0)).isZero();
    }

    @Test
    void zstdIsRefusedBeforeVersionSeven() {
        Topic topic = Topic.create(1);

        var response = client.call(Produce.API, 6, topic.produceRequest(0, kafkas(2, Codec.ZSTD)));

        assertThat(only(response).errorCode()).isEqualTo(ErrorCode.UNSUPPORTED_COMPRESSION_TYPE);
        assertThat(topic.endOffset(0)).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void smallGzipBatchThatExpandsToNearlyAGigabyteIsRefused(int records) {
        Brokers.assumeSpool("Kafka stores it");
        ByteBuffer bytes = expandingBatch(records, 900 / records);
        assertThat(bytes.remaining()).isLessThan(1_000_000);

        Produce.PartitionResult refusal = refusalOf(bytes);

        assertThat(refusal.errorCode()).isEqualTo(INVALID_RECORD);
        assertThat(refusal.errorMessage()).contains("expands past the limit");
    }

    private Produce.PartitionResult refusalOf(ByteBuffer bytes) {
        Topic topic = Topic.create(1);

        Produce.PartitionResult result = only(client.call(Produce.API, topic.produceRequest(0, bytes)));

        assertThat(result.baseOffset()).as("the offset in %s", result).isEqualTo(-1);
        assertThat(only(client.call(
                                Produce.API,
                                topic.produceRequest(0, Batches.of("good").bytes())))
                        .baseOffset())
                .isZero();
        assertThat(Batches.values(topic.batches(0))).containsExactly("good");
        return result;
    }

    /** Well-formed records of zeros. Gzip streams may be joined end to end, so one megabyte is compressed only once. */
    private static ByteBuffer expandingBatch(int records, int megabytesEach) {
        int valueBytes = megabytesEach * 1_000_000 - 1; // The last zero is the record's count of headers.
        byte[] megabyte = gzip(ByteBuffer.allocate(1_000_000));
        var out = new ByteArrayOutputStream();
        out.writeBytes(Buffers.toArray(gzip(two()).bytes().limit(RecordBatch.HEADER_BYTES)));
        for (int i = 0; i < records; i++) {
            var fields = ByteBuffer.allocate(32);
            for (long zigzag : new long[] {0, 0, 2L * i, 1, 2L * valueBytes}) Varints.putUnsigned(fields, zigzag);
            var start = ByteBuffer.allocate(32);
            Varints.putUnsigned(start, 2L * (fields.position() + valueBytes + 1));
            out.writeBytes(gzip(start.put(fields.flip()).flip()));
            for (int j = 0; j < megabytesEach; j++) out.writeBytes(megabyte);
        }
        var bytes = ByteBuffer.wrap(out.toByteArray()).putInt(LENGTH_AT, out.size() - LENGTH_AT - Integer.BYTES);
        return counted(new RecordBatch(bytes), records);
    }

    private static RecordBatch two() {
        return new BatchBuilder()
                .add(1000, null, new byte[] {'a'})
                .add(1000, null, new byte[] {'b'})
                .build();
    }

    private static byte[] gzip(ByteBuffer bytes) {
        return Buffers.toArray(new Compression().compress(Codec.GZIP, bytes));
    }

    private static RecordBatch gzip(RecordBatch batch) {
        return batch.recompress(Codec.GZIP, new Compression());
    }

    private static ByteBuffer counted(RecordBatch batch, int count) {
        return edited(batch, bytes -> bytes.putInt(COUNT_AT, count).putInt(LAST_OFFSET_DELTA_AT, count - 1));
    }

    /** With its checksum made right again, so that the edit is the only fault. */
    private static ByteBuffer edited(RecordBatch batch, Consumer<ByteBuffer> edit) {
        edit.accept(batch.bytes());
        batch.setMaxTimestamp(batch.maxTimestamp());
        return batch.bytes();
    }

    private static ByteBuffer kafkas(int magic, Codec codec) {
        var compression = org.apache.kafka.common.compress.Compression.of(codec.toString())
                .build();
        return MemoryRecords.withRecords((byte) magic, compression, new SimpleRecord(1000, new byte[50]))
                .buffer();
    }
}
