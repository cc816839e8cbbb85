package spool.compress;

import java.lang.ref.WeakReference;

/** An array that grows as it is written, up to a limit, and is used again. It always has {@link Bytes#SLACK}. */
final class Output {
    private static final int FIRST_BYTES = 1024;
    private static final int MOST_BYTES = Integer.MAX_VALUE - (1 << 20);

    /** A larger array is rare, so the collector may have it. Until it does, the next large result can use it. */
    private static final int MOST_KEPT_BYTES = 4 << 20;

    private byte[] kept = new byte[Bytes.SLACK];
    private WeakReference<byte[]> spare = new WeakReference<>(null);
    private byte[] bytes = kept;
    private int size;
    private int limit;

    void start(int limitBytes) {
        size = 0;
        limit = Math.min(limitBytes, MOST_BYTES);
    }

    void finish() {
        bytes = kept;
    }

    /** Valid until the next call that adds room. */
    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    int room() {
        return capacity(bytes) - size;
    }

    /** Makes room, and returns the array. The length must be a constant or that of real data, and not a mere claim. */
    byte[] reserve(int length) {
        if (length > room()) moveTo((long) size + length);
        return bytes;
    }

    /** Adds room for a block that was seen not to fit. */
    void grow() {
        if (capacity(bytes) >= limit) throw DecompressionException.tooLarge(limit);
        moveTo(capacity(bytes) + 1L);
    }

    /** Refuses a length that would pass the limit, before any work is spent on it. */
    void checkFits(long length) {
        if (Long.compareUnsigned(length, limit - size) > 0) throw DecompressionException.tooLarge(limit);
    }

    /** Counts bytes that were written straight to the array. */
    void advance(int length) {
        checkFits(length);
        size += length;
    }

    /** Drops what was written after that size was reached. */
    void truncate(int earlierSize) {
        size = earlierSize;
    }

    void put(byte[] from, int at, int length) {
        checkFits(length);
        System.arraycopy(from, at, reserve(length), size, length);
        size += length;
    }

    /** Copies all that remains of the range, without consuming it. */
    void put(Input input) {
        put(input.bytes(), input.position(), input.remaining());
    }

    /** The low bytes of a number, little-endian. */
    void putNumber(long value, int sizeBytes) {
        Bytes.putLong(reserve(sizeBytes), size, value);
        advance(sizeBytes);
    }

    /** Fills in a number for which a place was left. */
    void setNumber(int at, long value, int sizeBytes) {
        for (int i = 0; i < sizeBytes; i++) bytes[at + i] = (byte) (value >>> 8 * i);
    }

    private void moveTo(long neededBytes) {
        if (neededBytes > Integer.MAX_VALUE - 2 * Bytes.SLACK) throw DecompressionException.tooLarge(limit);
        byte[] larger = spare.get();
        if (larger == null || capacity(larger) < neededBytes) {
            // The step that would reach the limit passes it by a zstd block, which is reserved before its size is
            // known.
            long doubled = Math.max(FIRST_BYTES, Long.highestOneBit(neededBytes - 1) << 1);
            long wanted = doubled < limit ? doubled : (long) limit + Zstd.MAX_BLOCK_BYTES;
            larger = new byte[(int) Math.max(wanted, neededBytes) + Bytes.SLACK];
            if (capacity(larger) <= MOST_KEPT_BYTES) {
                kept = larger;
            } else {
                spare = new WeakReference<>(larger);
            }
        }
        System.arraycopy(bytes, 0, larger, 0, size);
        bytes = larger;
    }

    private static int capacity(byte[] array) {
        return array.length - Bytes.SLACK;
    }
}
