package spool.log;

import spool.compress.Compression;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/**
 * Which records are the last of their keys, as of the end of a log's dirty part. That part is read in order until it
 * ends or memory does. A bit for each of its offsets then answers for it with no lookup, and often for a whole batch at
 * once. An older record survives unless its key turned up.
 */
final class Survivors {
    private final long startOffset;
    private final KeyTable keys;
    private final long[] live;
    private final long[] tombstones;
    private long endOffset;
    private boolean isFull;

    Survivors(long startOffset, long limitOffset, int budgetBytes, long seed) {
        int words = (int) Math.min((limitOffset - startOffset) / Long.SIZE + 1, budgetBytes / 32 / Long.BYTES);
        this.startOffset = startOffset;
        this.endOffset = limitOffset;
        this.live = new long[words];
        this.tombstones = new long[words];
        this.keys = new KeyTable(budgetBytes - 2 * words * Long.BYTES, (long) words * Long.SIZE, seed);
    }

    /** Takes the next batch of data. Once {@link #isFull}, it takes no more. */
    void add(RecordBatch batch, Compression compression) {
        for (RecordCursor record = batch.records(compression); !isFull && record.next(); ) {
            if (record.offset() >= startOffset && record.hasKey()) add(record);
        }
    }

    private void add(RecordCursor record) {
        long index = record.offset() - startOffset;
        int replaced = index / Long.SIZE < live.length ? keys.put(record.key(), (int) index) : KeyTable.FULL;
        if (replaced == KeyTable.FULL) {
            isFull = true;
            endOffset = record.offset();
            return;
        }
        if (replaced != KeyTable.ABSENT) flip(live, replaced);
        flip(live, (int) index);
        if (!record.hasValue()) flip(tombstones, (int) index);
    }

    boolean isFull() {
        return isFull;
    }

    /** Nothing is known of the records from here on. */
    long endOffset() {
        return endOffset;
    }

    /** A record with no key is from before the topic was compacted, and is dropped, as in Kafka. */
    boolean includes(RecordCursor record) {
        long offset = record.offset();
        if (offset >= endOffset) return true;
        if (!record.hasKey()) return false;
        if (offset < startOffset) return !keys.contains(record.key());
        return (live[(int) ((offset - startOffset) / Long.SIZE)] >>> offset - startOffset & 1) != 0;
    }

    boolean surelyIncludesNoneOf(RecordBatch batch) {
        return covers(batch) && count(live, batch) == 0;
    }

    /** Whether every record is known to survive, and none is a tombstone. */
    boolean surelyIncludesAllOf(RecordBatch batch) {
        return covers(batch) && count(live, batch) == batch.recordCount() && count(tombstones, batch) == 0;
    }

    private boolean covers(RecordBatch batch) {
        return batch.baseOffset() >= startOffset
                && batch.lastOffset() < endOffset
                && (batch.lastOffset() - startOffset) / Long.SIZE < live.length;
    }

    private int count(long[] bits, RecordBatch batch) {
        int first = (int) (batch.baseOffset() - startOffset);
        int last = (int) (batch.lastOffset() - startOffset);
        int count = 0;
        for (int word = first / Long.SIZE; word <= last / Long.SIZE; word++) {
            long mask = word == first / Long.SIZE ? -1L << first : -1L;
            if (word == last / Long.SIZE) mask &= -1L >>> Long.SIZE - 1 - last;
            count += Long.bitCount(bits[word] & mask);
        }
        return count;
    }

    private static void flip(long[] bits, int index) {
        bits[index / Long.SIZE] ^= 1L << index;
    }
}
