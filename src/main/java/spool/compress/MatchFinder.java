package spool.compress;

import java.util.Arrays;

/**
 * Splits data into sequences, for all three encoders. A hash table remembers where each short string was last seen; the
 * first candidate that matches is taken, and stretched both ways. The longer nothing matches, the more positions are
 * skipped, so data that can't be compressed passes quickly.
 */
final class MatchFinder {
    private static final int MIN_MATCH = 4;
    private static final int MIN_HASH_BITS = 8;
    private static final int MAX_HASH_BITS = 15;
    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;
    private static final int LITERALS_PER_EXTRA_STEP_LOG = 6;

    /** Receives a block's sequences in order. The literals start where the last match ended. */
    interface Sink {
        void sequence(int literalsAt, int literals, int distance, int matchLength);
    }

    private final int[] lastSeenAt = new int[1 << MAX_HASH_BITS];
    private final int ignoredBits;
    private final int maxDistance;
    private int hashBits;
    private int historyAt;

    /** @param hashedBytes more of them find fewer and longer matches */
    MatchFinder(int hashedBytes, int maxDistance) {
        this.ignoredBits = Long.SIZE - 8 * hashedBytes;
        this.maxDistance = maxDistance;
    }

    /** Forgets all that came before this range. A small range uses, and so clears, only a part of the table. */
    void startHistory(Input data) {
        historyAt = data.position();
        hashBits = Math.max(MIN_HASH_BITS, Math.min(MAX_HASH_BITS, Bits.highest(data.remaining() | 1) + 1));
        Arrays.fill(lastSeenAt, 0, 1 << hashBits, historyAt);
    }

    /**
     * Returns where the block's last literals start. Every block ends as lz4 demands, which costs the others little.
     */
    int split(Input block, Sink sink) {
        byte[] bytes = block.bytes();
        int lastStart = block.end() - Lz4.LAST_MATCH_MARGIN;
        int lastEnd = block.end() - Lz4.LAST_LITERALS;
        int literalsAt = block.position();
        int at = literalsAt + 1;
        while (at <= lastStart) {
            long word = Bytes.longAt(bytes, at);
            int slot = slotOf(word);
            int distance = at - lastSeenAt[slot];
            lastSeenAt[slot] = at;
            if (Bytes.intAt(bytes, at - distance) != (int) word || distance > maxDistance) {
                at += 1 + ((at - literalsAt) >>> LITERALS_PER_EXTRA_STEP_LOG);
                continue;
            }
            int end = endOfMatch(bytes, at + MIN_MATCH, distance, lastEnd);
            while (at > literalsAt && at - distance > historyAt && bytes[at - 1] == bytes[at - 1 - distance]) at--;
            sink.sequence(literalsAt, at - literalsAt, distance, end - at);
            lastSeenAt[slotOf(Bytes.longAt(bytes, end - 2))] = end - 2;
            literalsAt = end;
            at = end;
        }
        return literalsAt;
    }

    private int slotOf(long word) {
        return (int) ((word << ignoredBits) * HASH_MULTIPLIER >>> (Long.SIZE - hashBits));
    }

    private static int endOfMatch(byte[] bytes, int from, int distance, int lastEnd) {
        int at = from;
        long difference;
        do {
            difference = Bytes.longAt(bytes, at) ^ Bytes.longAt(bytes, at - distance);
            at += Long.numberOfTrailingZeros(difference) >>> 3;
        } while (difference == 0 && at < lastEnd);
        return Math.min(at, lastEnd);
    }
}
