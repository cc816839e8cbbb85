package spool.compress;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The three numbers of a zstd sequence, in the order in which a block describes them. Each is written as a symbol,
 * which stands for a range of values, and some extra bits, which pick one. The tables are those of RFC 8878, 3.1.1.3.2.
 */
enum SequenceField {
    LITERAL_COUNT(
            0,
            extraBits(16, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
            9,
            FseDistribution.of(
                    4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1,
                    -1, -1, -1)),
    /** See {@link RecentDistances}. The format has one more symbol, which no window that is accepted could need. */
    OFFSET(
            1,
            IntStream.rangeClosed(0, 30).toArray(),
            8,
            FseDistribution.of(
                    1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1)),
    MATCH_LENGTH(
            3,
            extraBits(32, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
            9,
            FseDistribution.of(
                    1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
                    1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1));

    private final int[] extraBits;
    private final int[] leastValues;
    private final byte[] symbolsOfSmallValues = new byte[256];
    private final int maxLog;
    private final FseDistribution predefined;

    SequenceField(int leastValue, int[] extraBits, int maxLog, FseDistribution predefined) {
        this.extraBits = extraBits;
        this.maxLog = maxLog;
        this.predefined = predefined;
        leastValues = new int[extraBits.length];
        int value = leastValue;
        for (int symbol = 0; symbol < extraBits.length; value += 1 << extraBits[symbol++]) {
            leastValues[symbol] = value;
            if (value < symbolsOfSmallValues.length) {
                Arrays.fill(symbolsOfSmallValues, value, symbolsOfSmallValues.length, (byte) symbol);
            }
        }
    }

    private static int[] extraBits(int exactSymbols, int... others) {
        var all = new int[exactSymbols + others.length];
        System.arraycopy(others, 0, all, exactSymbols, others.length);
        return all;
    }

    int symbols() {
        return extraBits.length;
    }

    int symbolOf(int value) {
        if (value < symbolsOfSmallValues.length) return symbolsOfSmallValues[value];
        // Up here each range is twice the last, and so starts at a power of two, or just after one.
        int last = symbols() - 1;
        int symbol = last - extraBits[last] + Bits.highest(value);
        return symbol > last || leastValues[symbol] > value ? symbol - 1 : symbol;
    }

    void writeExtraBits(int value, int symbol, BitWriter bits) {
        bits.write(value - leastValues[symbol], extraBits[symbol]);
    }

    /** What a block uses if it has too few sequences to pay for a description of its own. */
    FseDistribution predefined() {
        return predefined;
    }

    FseDistribution newDistribution() {
        return new FseDistribution(symbols(), maxLog);
    }

    FseTable newTable() {
        return new FseTable(maxLog, leastValues, extraBits);
    }
}
