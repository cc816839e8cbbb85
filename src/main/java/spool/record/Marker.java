package spool.record;

import java.nio.ByteBuffer;
import spool.compress.Codec;
import spool.compress.Compression;

/**
 * The control record that ends a producer's transaction in one partition. It has a batch to itself.
 *
 * @param number counts the producer's transactions. It lies where Kafka keeps the coordinator's epoch, which can't tell
 *     a late copy of one transaction's marker from the marker of the next.
 */
public record Marker(long producerId, int producerEpoch, boolean commits, int number) {
    public static final int NO_NUMBER = -1;

    // The key is a version and a type, and the value a version and the number.
    private static final short VERSION = 0;
    private static final short ABORT = 0;
    private static final short COMMIT = 1;
    private static final int KEY_BYTES = 4;
    private static final int VALUE_BYTES = 6;

    /** Null for data, for other control records, and for a marker that compaction has emptied. */
    public static Marker in(RecordBatch batch) {
        if (!batch.isControl() || !batch.isTransactional() || batch.codec() != Codec.NONE) return null;
        RecordCursor record = batch.records(new Compression());
        if (!record.next()) return null;
        ByteBuffer key = record.key();
        ByteBuffer value = record.value();
        if (key == null || key.remaining() < KEY_BYTES || value == null || value.remaining() < VALUE_BYTES) {
            throw new MalformedBatchException("a marker is too short");
        }
        short type = key.getShort(key.position() + Short.BYTES);
        if (type != ABORT && type != COMMIT) return null;
        int number = value.getInt(value.position() + Short.BYTES);
        return new Marker(batch.producerId(), batch.producerEpoch(), type == COMMIT, number);
    }

    public RecordBatch toBatch(long wallMs) {
        ByteBuffer key = ByteBuffer.allocate(KEY_BYTES).putShort(VERSION).putShort(commits ? COMMIT : ABORT);
        ByteBuffer value = ByteBuffer.allocate(VALUE_BYTES).putShort(VERSION).putInt(number);
        RecordBatch batch = new BatchBuilder()
                .transactional()
                .control()
                .add(wallMs, key.array(), value.array())
                .build();
        batch.stampProducer(producerId, producerEpoch, RecordBatch.NO_SEQUENCE);
        return batch;
    }

    /** Numbers wrap as sequences do, so the later of two is the one that is less than half a circle ahead. */
    public boolean comesAfter(int otherNumber) {
        return otherNumber == NO_NUMBER || (number - otherNumber) << 1 > 0;
    }
}
