package spool.record;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import spool.compress.Codec;
import spool.compress.Compression;

/**
 * A view of one magic-2 batch. It copies nothing, and is valid until its buffer is reused. A view of the header alone
 * is enough for all but the methods that check, change or walk the batch.
 */
public final class RecordBatch {
    public static final int MAGIC = 2;
    public static final int HEADER_BYTES = 61;
    public static final long NO_PRODUCER_ID = -1;
    public static final int NO_PRODUCER_EPOCH = -1;
    public static final int NO_SEQUENCE = -1;
    public static final int NO_LEADER_EPOCH = -1;
    public static final long NO_TIMESTAMP = -1;

    static final int BASE_OFFSET_AT = 0; // int64
    static final int LENGTH_AT = 8; // int32, of all the bytes after it
    static final int LEADER_EPOCH_AT = 12; // int32
    static final int MAGIC_AT = 16; // int8
    static final int CRC_AT = 17; // uint32, over all the bytes after it
    static final int ATTRIBUTES_AT = 21; // int16
    static final int LAST_OFFSET_DELTA_AT = 23; // int32
    static final int BASE_TIMESTAMP_AT = 27; // int64
    static final int MAX_TIMESTAMP_AT = 35; // int64
    static final int PRODUCER_ID_AT = 43; // int64
    static final int PRODUCER_EPOCH_AT = 51; // int16
    static final int BASE_SEQUENCE_AT = 53; // int32
    static final int RECORD_COUNT_AT = 57; // int32

    static final int CODEC_MASK = 0x07;
    static final int LOG_APPEND_TIME = 0x08;
    static final int TRANSACTIONAL = 0x10;
    static final int CONTROL = 0x20;
    static final int DELETE_HORIZON = 0x40;

    private final ByteBuffer bytes;

    /** @param bytes a buffer in which the batch starts at index 0 */
    public RecordBatch(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    /** The batches in a buffer, up to one that is cut short: a fetch from Kafka may end with such a one. */
    public static List<RecordBatch> split(ByteBuffer bytes) {
        var batches = new ArrayList<RecordBatch>();
        int position = bytes.position();
        while (bytes.limit() - position >= HEADER_BYTES) {
            var header = new RecordBatch(bytes.slice(position, HEADER_BYTES));
            if (!header.hasSoundHeader()) throw new MalformedBatchException("a batch has a bad magic byte or length");
            if (header.sizeBytes() > bytes.limit() - position) break;
            batches.add(new RecordBatch(bytes.slice(position, header.sizeBytes())));
            position += header.sizeBytes();
        }
        return batches;
    }

    /** Whether the fields that say what this is, and how far it goes, can be believed enough to read on. */
    public boolean hasSoundHeader() {
        return magic() == MAGIC && sizeBytes() >= HEADER_BYTES;
    }

    /** The whole batch, in a buffer whose position the caller may move. */
    public ByteBuffer bytes() {
        return bytes.slice(0, sizeBytes());
    }

    public int sizeBytes() {
        return LEADER_EPOCH_AT + bytes.getInt(LENGTH_AT);
    }

    public int magic() {
        return bytes.get(MAGIC_AT);
    }

    public long baseOffset() {
        return bytes.getLong(BASE_OFFSET_AT);
    }

    public int lastOffsetDelta() {
        return bytes.getInt(LAST_OFFSET_DELTA_AT);
    }

    public long lastOffset() {
        return baseOffset() + lastOffsetDelta();
    }

    public long nextOffset() {
        return lastOffset() + 1;
    }

    public int leaderEpoch() {
        return bytes.getInt(LEADER_EPOCH_AT);
    }

    public int recordCount() {
        return bytes.getInt(RECORD_COUNT_AT);
    }

    public long baseTimestamp() {
        return bytes.getLong(BASE_TIMESTAMP_AT);
    }

    public long maxTimestamp() {
        return bytes.getLong(MAX_TIMESTAMP_AT);
    }

    public long producerId() {
        return bytes.getLong(PRODUCER_ID_AT);
    }

    public boolean hasProducerId() {
        return producerId() > NO_PRODUCER_ID;
    }

    public int producerEpoch() {
        return bytes.getShort(PRODUCER_EPOCH_AT);
    }

    public int baseSequence() {
        return bytes.getInt(BASE_SEQUENCE_AT);
    }

    public int lastSequence() {
        return baseSequence() == NO_SEQUENCE ? NO_SEQUENCE : sequenceAfter(baseSequence(), lastOffsetDelta());
    }

    /** Sequences wrap from the largest int to 0. */
    public static int sequenceAfter(int sequence, int steps) {
        return (sequence + steps) & Integer.MAX_VALUE;
    }

    public Codec codec() {
        int id = attributes() & CODEC_MASK;
        return id == 0 ? Codec.NONE : Codec.withId(id).orElseThrow(() -> new MalformedBatchException("no codec " + id));
    }

    /** Whether the broker's clock, in {@link #maxTimestamp}, stands for the time of every record. */
    public boolean hasLogAppendTime() {
        return (attributes() & LOG_APPEND_TIME) != 0;
    }

    public boolean isTransactional() {
        return (attributes() & TRANSACTIONAL) != 0;
    }

    /** Whether it holds a marker that the broker wrote, which consumers skip. */
    public boolean isControl() {
        return (attributes() & CONTROL) != 0;
    }

    /** Whether {@link #baseTimestamp} is the time at which compaction may drop this batch's tombstones. */
    public boolean hasDeleteHorizon() {
        return (attributes() & DELETE_HORIZON) != 0;
    }

    private int attributes() {
        return bytes.getShort(ATTRIBUTES_AT);
    }

    public long checksum() {
        return Integer.toUnsignedLong(bytes.getInt(CRC_AT));
    }

    public boolean checksumMatches() {
        return computeChecksum() == checksum();
    }

    private long computeChecksum() {
        var crc = new CRC32C();
        crc.update(bytes.slice(ATTRIBUTES_AT, sizeBytes() - ATTRIBUTES_AT));
        return crc.getValue();
    }

    /** Both fields lie outside the checksum, so the producer's CRC survives the append. */
    public void placeAt(long baseOffset, int leaderEpoch) {
        bytes.putLong(BASE_OFFSET_AT, baseOffset).putInt(LEADER_EPOCH_AT, leaderEpoch);
    }

    public void stampLogAppendTime(long timestamp) {
        bytes.putShort(ATTRIBUTES_AT, (short) (attributes() | LOG_APPEND_TIME));
        setMaxTimestamp(timestamp);
    }

    public void setMaxTimestamp(long timestamp) {
        bytes.putLong(MAX_TIMESTAMP_AT, timestamp);
        seal();
    }

    /** Numbers the batch, so that a broker can tell a retry from a new write. */
    public void stampProducer(long producerId, int producerEpoch, int baseSequence) {
        stampProducer(producerId, producerEpoch, baseSequence, isTransactional());
    }

    public void stampProducer(long producerId, int producerEpoch, int baseSequence, boolean inTransaction) {
        if (inTransaction) bytes.putShort(ATTRIBUTES_AT, (short) (attributes() | TRANSACTIONAL));
        bytes.putLong(PRODUCER_ID_AT, producerId)
                .putShort(PRODUCER_EPOCH_AT, (short) producerEpoch)
                .putInt(BASE_SEQUENCE_AT, baseSequence);
        seal();
    }

    void setDeleteHorizon(long horizonMs) {
        bytes.putShort(ATTRIBUTES_AT, (short) (attributes() | DELETE_HORIZON)).putLong(BASE_TIMESTAMP_AT, horizonMs);
    }

    void seal() {
        bytes.putInt(CRC_AT, (int) computeChecksum());
    }

    /** Walks the records. If they are compressed, the cursor lasts until {@code compression} is used again. */
    public RecordCursor records(Compression compression, int limitBytes) {
        if (codec() == Codec.NONE) return new RecordCursor(this, bytes, HEADER_BYTES, sizeBytes());
        return new RecordCursor(this, plainRecords(compression, limitBytes));
    }

    /** Walks the records of a batch that a broker has already accepted, whatever their size. */
    public RecordCursor records(Compression compression) {
        return records(compression, Integer.MAX_VALUE);
    }

    /** A copy with the same header and records, under another codec. */
    public RecordBatch recompress(Codec codec, Compression compression) {
        return withRecords(plainRecords(compression, Integer.MAX_VALUE), codec, compression);
    }

    RecordBatch withRecords(ByteBuffer plain, Codec codec, Compression compression) {
        ByteBuffer packed = compression.compress(codec, plain);
        ByteBuffer copy = ByteBuffer.allocate(HEADER_BYTES + packed.remaining())
                .put(0, bytes, 0, HEADER_BYTES)
                .put(HEADER_BYTES, packed, packed.position(), packed.remaining())
                .putShort(ATTRIBUTES_AT, (short) (attributes() & ~CODEC_MASK | codec.id()));
        var batch = new RecordBatch(copy.putInt(LENGTH_AT, copy.capacity() - LEADER_EPOCH_AT));
        batch.seal();
        return batch;
    }

    private ByteBuffer plainRecords(Compression compression, int limitBytes) {
        return compression.decompress(codec(), bytes.slice(HEADER_BYTES, sizeBytes() - HEADER_BYTES), limitBytes);
    }
}
