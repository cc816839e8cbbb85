package spool.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.compress.DecompressionException;

class DamagedBatchTest {
    private final Compression compression = new Compression();

    private static RecordBatch batch() {
        byte[] text = "text".getBytes(UTF_8);
        return new BatchBuilder()
                .add(1000, text, null, List.of(new Header("trace", text), new Header("", null)))
                .add(500_000, null, text)
                .build();
    }

    @Test
    void checksumNoticesAnyChangeFromItselfOn() {
        for (int position = RecordBatch.CRC_AT; position < batch().sizeBytes(); position++) {
            RecordBatch damaged = batch();
            damaged.bytes().put(position, (byte) (damaged.bytes().get(position) ^ 1));

            assertThat(damaged.checksumMatches()).as("at %d", position).isFalse();
        }
    }

    @Test
    void anyValueInAnyByteIsReadOrRefusedAsMalformed() {
        int refusals = 0;
        for (int position = 0; position < batch().sizeBytes(); position++) {
            for (int value = 0; value < 256; value++) {
                ByteBuffer damaged = batch().bytes().put(position, (byte) value);

                Throwable failure = catchThrowable(() -> readAll(damaged));

                if (failure == null) continue;
                assertThat(failure)
                        .as("%d at %d", value, position)
                        .isInstanceOfAny(MalformedBatchException.class, DecompressionException.class);
                refusals++;
            }
        }
        assertThat(refusals).isGreaterThan(1000);
    }

    @Test
    void recordsCutShortAnywhereAreMalformed() {
        for (int size = RecordBatch.HEADER_BYTES; size < batch().sizeBytes(); size++) {
            ByteBuffer cut =
                    batch().bytes().limit(size).putInt(RecordBatch.LENGTH_AT, size - RecordBatch.LEADER_EPOCH_AT);

            assertThatThrownBy(() -> readAll(cut)).isInstanceOf(MalformedBatchException.class);
        }
    }

    @Test
    void splitStopsBeforeABatchThatIsCutShort() {
        int size = batch().sizeBytes();
        ByteBuffer two = ByteBuffer.allocate(2 * size)
                .put(batch().bytes())
                .put(batch().bytes())
                .flip();

        for (int length = 2 * size; length >= 0; length--) {
            assertThat(RecordBatch.split(two.limit(length))).hasSize(length / size);
        }
    }

    @Test
    void compressedRecordsMayFillTheLimitButNotPassIt() {
        int plainBytes = batch().sizeBytes() - RecordBatch.HEADER_BYTES;
        RecordBatch packed = batch().recompress(Codec.GZIP, compression);

        assertThat(packed.records(compression, plainBytes).next()).isTrue();
        assertThatThrownBy(() -> packed.records(compression, plainBytes - 1))
                .isInstanceOfSatisfying(
                        DecompressionException.class,
                        failure -> assertThat(failure.isTooLarge()).isTrue());
    }

    private void readAll(ByteBuffer bytes) {
        for (RecordBatch batch : RecordBatch.split(bytes)) {
            for (RecordCursor records = batch.records(compression); records.next(); ) {
                records.key();
                records.value();
                records.headers();
            }
        }
    }
}
