package spool.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import spool.compress.Codec;
import spool.compress.Compression;

/** Gathers records into one batch. The log gives it its offsets, and a producer its sequence, once it is built. */
public final class BatchBuilder {
    private static final int USUAL_CAPACITY = 256;

    private ByteBuffer bytes;
    private int attributes;
    private int count;
    private long baseTimestamp = RecordBatch.NO_TIMESTAMP;
    private long maxTimestamp = RecordBatch.NO_TIMESTAMP;

    public BatchBuilder() {
        this(USUAL_CAPACITY);
    }

    /** @param capacityBytes where to start: it grows as needed */
    public BatchBuilder(int capacityBytes) {
        bytes = ByteBuffer.allocate(Math.max(capacityBytes, RecordBatch.HEADER_BYTES));
        bytes.position(RecordBatch.HEADER_BYTES);
    }

    public BatchBuilder transactional() {
        attributes |= RecordBatch.TRANSACTIONAL;
        return this;
    }

    public BatchBuilder control() {
        attributes |= RecordBatch.CONTROL;
        return this;
    }

    public BatchBuilder add(long timestamp, byte[] key, byte[] value) {
        return add(timestamp, key, value, List.of());
    }

    /** The key and the value may be null. */
    public BatchBuilder add(long timestamp, byte[] key, byte[] value, List<Header> headers) {
        int length = bodySize(timestamp, key, value, headers);
        if (count == 0) baseTimestamp = timestamp;
        maxTimestamp = Math.max(maxTimestamp, timestamp);
        bytes = Buffers.withRoom(bytes, Varints.sizeOfSigned(length) + length);
        Varints.putSigned(bytes, length);
        bytes.put((byte) 0);
        Varints.putSigned(bytes, timestamp - baseTimestamp);
        Varints.putSigned(bytes, count++);
        putField(key);
        putField(value);
        Varints.putSigned(bytes, headers.size());
        for (Header header : headers) {
            putField(header.key().getBytes(UTF_8));
            putField(header.value());
        }
        return this;
    }

    public int recordCount() {
        return count;
    }

    /** Before compression. */
    public int sizeBytes() {
        return bytes.position();
    }

    /** What {@link #sizeBytes} would be with this record added. */
    public int sizeBytesWith(long timestamp, byte[] key, byte[] value, List<Header> headers) {
        int length = bodySize(timestamp, key, value, headers);
        return sizeBytes() + Varints.sizeOfSigned(length) + length;
    }

    /** An uncompressed batch, over this builder's own buffer. */
    public RecordBatch build() {
        RecordBatch batch = writeHeader();
        batch.seal();
        return batch;
    }

    public RecordBatch build(Codec codec, Compression compression) {
        return codec == Codec.NONE ? build() : writeHeader().recompress(codec, compression);
    }

    private RecordBatch writeHeader() {
        return new RecordBatch(bytes.slice(0, sizeBytes())
                .putLong(RecordBatch.BASE_OFFSET_AT, 0)
                .putInt(RecordBatch.LENGTH_AT, sizeBytes() - RecordBatch.LEADER_EPOCH_AT)
                .putInt(RecordBatch.LEADER_EPOCH_AT, RecordBatch.NO_LEADER_EPOCH)
                .put(RecordBatch.MAGIC_AT, (byte) RecordBatch.MAGIC)
                .putShort(RecordBatch.ATTRIBUTES_AT, (short) attributes)
                .putInt(RecordBatch.LAST_OFFSET_DELTA_AT, count - 1)
                .putLong(RecordBatch.BASE_TIMESTAMP_AT, baseTimestamp)
                .putLong(RecordBatch.MAX_TIMESTAMP_AT, maxTimestamp)
                .putLong(RecordBatch.PRODUCER_ID_AT, RecordBatch.NO_PRODUCER_ID)
                .putShort(RecordBatch.PRODUCER_EPOCH_AT, (short) RecordBatch.NO_PRODUCER_EPOCH)
                .putInt(RecordBatch.BASE_SEQUENCE_AT, RecordBatch.NO_SEQUENCE)
                .putInt(RecordBatch.RECORD_COUNT_AT, count));
    }

    private int bodySize(long timestamp, byte[] key, byte[] value, List<Header> headers) {
        int size = 1
                + Varints.sizeOfSigned(count == 0 ? 0 : timestamp - baseTimestamp)
                + Varints.sizeOfSigned(count)
                + fieldSize(key)
                + fieldSize(value)
                + Varints.sizeOfSigned(headers.size());
        for (Header header : headers) size += fieldSize(header.key().getBytes(UTF_8)) + fieldSize(header.value());
        return size;
    }

    private static int fieldSize(byte[] field) {
        return field == null ? 1 : Varints.sizeOfSigned(field.length) + field.length;
    }

    private void putField(byte[] field) {
        Varints.putSigned(bytes, field == null ? -1 : field.length);
        if (field != null) bytes.put(field);
    }
}
