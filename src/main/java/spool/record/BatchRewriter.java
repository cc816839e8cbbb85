package spool.record;

import java.nio.ByteBuffer;
import spool.compress.Codec;
import spool.compress.Compression;

/**
 * Makes a copy of a batch with only some of its records. The copy keeps the header's offsets, sequences and producer,
 * so that it covers the same range: a reader steps over the holes, and a replica learns the same producer state.
 */
public final class BatchRewriter {
    private final Compression compression;
    private ByteBuffer kept = ByteBuffer.allocate(0);
    private RecordBatch original;
    private int count;
    private long maxTimestamp;

    public BatchRewriter(Compression compression) {
        this.compression = compression;
    }

    /** A batch with no records and no producer, which stands in for offsets that compaction has removed. */
    public static RecordBatch placeholder(int lastOffsetDelta) {
        ByteBuffer bytes = new BatchBuilder(RecordBatch.HEADER_BYTES).build().bytes();
        var batch = new RecordBatch(bytes.putInt(RecordBatch.LAST_OFFSET_DELTA_AT, lastOffsetDelta));
        batch.seal();
        return batch;
    }

    /** Starts a copy that has no records yet. */
    public BatchRewriter start(RecordBatch batch) {
        original = batch;
        kept.clear();
        count = 0;
        maxTimestamp = RecordBatch.NO_TIMESTAMP;
        return this;
    }

    public void keep(RecordCursor record) {
        kept = record.copyTo(kept);
        count++;
        maxTimestamp = Math.max(maxTimestamp, record.timestamp());
    }

    public int keptCount() {
        return count;
    }

    public RecordBatch build() {
        return header().withRecords(kept.flip(), count == 0 ? Codec.NONE : original.codec(), compression);
    }

    /** The horizon takes the place of the base timestamp, so each record's time is written again, relative to it. */
    public RecordBatch buildWithDeleteHorizon(long horizonMs) {
        RecordBatch header = header();
        ByteBuffer shifted = ByteBuffer.allocate(kept.position() + count * Long.BYTES);
        for (var record = new RecordCursor(header, kept.flip()); record.next(); ) {
            shifted = record.copyTo(shifted, original.baseTimestamp() - horizonMs);
        }
        header.setDeleteHorizon(horizonMs);
        return header.withRecords(shifted.flip(), original.codec(), compression);
    }

    private RecordBatch header() {
        return new RecordBatch(ByteBuffer.allocate(RecordBatch.HEADER_BYTES)
                .put(0, original.bytes(), 0, RecordBatch.HEADER_BYTES)
                .putInt(RecordBatch.RECORD_COUNT_AT, count)
                .putLong(RecordBatch.MAX_TIMESTAMP_AT, maxTimestamp));
    }
}
