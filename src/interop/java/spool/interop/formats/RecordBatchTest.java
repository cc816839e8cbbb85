package spool.interop.formats;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.MutableRecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.record.BatchBuilder;
import spool.record.Buffers;
import spool.record.Header;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/** Batches of random records, built on one side and read on the other. */
class RecordBatchTest {
    private static final int SAMPLES = 100;
    private static final long BASE_OFFSET = 5_000_000_000L;
    private static final int LEADER_EPOCH = 9;
    private static final long PRODUCER_ID = 6_000_000_000L;
    private static final short PRODUCER_EPOCH = 3;

    /** So that the sequences of most batches wrap. */
    private static final int BASE_SEQUENCE = Integer.MAX_VALUE - 2;

    private final Random random = new Random(1);
    private final Compression compression = new Compression();

    static Stream<Codec> codecs() {
        return Arrays.stream(Codec.values());
    }

    @Test
    void uncompressedBatchesAreKafkasByteForByte() {
        for (int i = 0; i < SAMPLES; i++) {
            List<SimpleRecord> records = randomRecords();

            assertThat(ours(records, Codec.NONE).bytes())
                    .isEqualTo(kafkas(records, Codec.NONE).buffer());
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void kafkaReadsOurBatches(Codec codec) {
        for (int i = 0; i < SAMPLES; i++) {
            List<SimpleRecord> records = randomRecords();
            RecordBatch ours = ours(records, codec);

            MutableRecordBatch kafkas = onlyBatch(ours.bytes());

            kafkas.ensureValid();
            assertSameHeader(ours, kafkas);
            assertThat(kafkas).map(SimpleRecord::new).isEqualTo(records);
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void weReadKafkasBatches(Codec codec) {
        for (int i = 0; i < SAMPLES; i++) {
            List<SimpleRecord> records = randomRecords();
            ByteBuffer bytes = kafkas(records, codec).buffer();

            RecordBatch ours = RecordBatch.split(bytes).get(0);

            assertThat(ours.checksumMatches()).isTrue();
            assertSameHeader(ours, onlyBatch(bytes));
            assertThat(read(ours)).isEqualTo(records);
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void appendTimeStandsForEveryRecordsTimeOnBothSides(Codec codec) {
        RecordBatch ours = ours(randomRecords(), codec);

        ours.stampLogAppendTime(1234);

        MutableRecordBatch kafkas = onlyBatch(ours.bytes());
        kafkas.ensureValid();
        assertThat(kafkas.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
        assertThat(kafkas).map(SimpleRecord::new).isEqualTo(read(ours));
        assertThat(read(ours)).map(SimpleRecord::timestamp).containsOnly(1234L);
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void recompressingKeepsAllButTheCodec(Codec codec) {
        List<SimpleRecord> records = randomRecords();
        var original = new RecordBatch(kafkas(records, Codec.GZIP).buffer());

        MutableRecordBatch copy =
                onlyBatch(original.recompress(codec, compression).bytes());

        copy.ensureValid();
        assertThat(copy.compressionType().name).isEqualTo(codec.toString());
        assertThat(copy.baseSequence()).isEqualTo(BASE_SEQUENCE);
        assertThat(copy).map(SimpleRecord::new).isEqualTo(records);
    }

    private static void assertSameHeader(RecordBatch ours, MutableRecordBatch kafkas) {
        assertThat(ours.sizeBytes()).isEqualTo(kafkas.sizeInBytes());
        assertThat(ours.baseOffset()).isEqualTo(kafkas.baseOffset());
        assertThat(ours.nextOffset()).isEqualTo(kafkas.nextOffset());
        assertThat(ours.recordCount()).isEqualTo(kafkas.countOrNull());
        assertThat(ours.leaderEpoch()).isEqualTo(kafkas.partitionLeaderEpoch());
        assertThat(ours.checksum()).isEqualTo(kafkas.checksum());
        assertThat(ours.codec().toString()).isEqualTo(kafkas.compressionType().name);
        assertThat(ours.maxTimestamp()).isEqualTo(kafkas.maxTimestamp());
        assertThat(ours.producerId()).isEqualTo(kafkas.producerId());
        assertThat(ours.producerEpoch()).isEqualTo(kafkas.producerEpoch());
        assertThat(ours.baseSequence()).isEqualTo(kafkas.baseSequence());
        assertThat(ours.lastSequence()).isEqualTo(kafkas.lastSequence());
        assertThat(ours.isTransactional()).isEqualTo(kafkas.isTransactional());
        assertThat(ours.isControl()).isEqualTo(kafkas.isControlBatch());
    }

    private RecordBatch ours(List<SimpleRecord> records, Codec codec) {
        var builder = new BatchBuilder();
        if (isTransactional(records)) builder.transactional();
        for (SimpleRecord record : records) {
            byte[] key = Buffers.toArray(record.key());
            byte[] value = Buffers.toArray(record.value());
            List<Header> headers = Arrays.stream(record.headers())
                    .map(header -> new Header(header.key(), header.value()))
                    .toList();
            int predictedBytes = builder.sizeBytesWith(record.timestamp(), key, value, headers);
            builder.add(record.timestamp(), key, value, headers);
            assertThat(builder.sizeBytes()).isEqualTo(predictedBytes);
        }
        RecordBatch batch = builder.build(codec, compression);
        batch.stampProducer(PRODUCER_ID, PRODUCER_EPOCH, BASE_SEQUENCE);
        batch.placeAt(BASE_OFFSET, LEADER_EPOCH);
        return batch;
    }

    private static MemoryRecords kafkas(List<SimpleRecord> records, Codec codec) {
        return MemoryRecords.withRecords(
                (byte) RecordBatch.MAGIC,
                BASE_OFFSET,
                org.apache.kafka.common.compress.Compression.of(codec.toString())
                        .build(),
                TimestampType.CREATE_TIME,
                PRODUCER_ID,
                PRODUCER_EPOCH,
                BASE_SEQUENCE,
                LEADER_EPOCH,
                isTransactional(records),
                records.toArray(SimpleRecord[]::new));
    }

    private static boolean isTransactional(List<SimpleRecord> records) {
        return records.size() % 2 == 0;
    }

    private static MutableRecordBatch onlyBatch(ByteBuffer bytes) {
        return MemoryRecords.readableRecords(bytes).batchIterator().next();
    }

    private List<SimpleRecord> read(RecordBatch batch) {
        var records = new ArrayList<SimpleRecord>();
        for (RecordCursor cursor = batch.records(compression); cursor.next(); ) {
            assertThat(cursor.offset()).isEqualTo(BASE_OFFSET + records.size());
            RecordHeader[] headers = cursor.headers().stream()
                    .map(header -> new RecordHeader(header.key(), header.value()))
                    .toArray(RecordHeader[]::new);
            records.add(new SimpleRecord(cursor.timestamp(), cursor.key(), cursor.value(), headers));
        }
        return records;
    }

    private List<SimpleRecord> randomRecords() {
        int count = 1 + random.nextInt(random.nextInt(10) == 0 ? 200 : 6);
        return Stream.generate(this::randomRecord).limit(count).toList();
    }

    /** Times are out of order and far apart, so that their deltas are long and may be negative. */
    private SimpleRecord randomRecord() {
        RecordHeader[] headers = Stream.generate(() -> new RecordHeader("머리".repeat(random.nextInt(3)), randomField()))
                .limit(random.nextInt(3))
                .toArray(RecordHeader[]::new);
        return new SimpleRecord(random.nextLong(1L << random.nextInt(62)), randomField(), randomField(), headers);
    }

    private byte[] randomField() {
        if (random.nextInt(5) == 0) return null;
        var bytes = new byte[random.nextInt(1 << random.nextInt(15))];
        random.nextBytes(bytes);
        return bytes;
    }
}
