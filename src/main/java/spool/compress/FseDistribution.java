package spool.compress;

import static spool.compress.DecompressionException.corrupt;

import java.util.Arrays;

/**
 * How likely each symbol of an FSE code is, as its share of the code's 2<sup>log</sup> states. It is all that a block
 * says about a code: {@link FseTable} and {@link FseEncoder} both follow from it (RFC 8878, 4.1).
 */
final class FseDistribution {
    private static final int MIN_LOG = 5;
    private static final int LOG_BITS = 4;

    /** The share of a symbol that deserves less than one state. It gets one. */
    private static final int RARE = -1;

    /** A share of zero is followed by two-bit counts of further zeros, as far as the first that is less than this. */
    private static final int MORE_ZEROS = 3;

    private final int[] shares;
    private final int maxLog;
    private int symbols;
    private int log;

    FseDistribution(int maxSymbols, int maxLog) {
        this.shares = new int[maxSymbols];
        this.maxLog = maxLog;
    }

    static FseDistribution of(int... shares) {
        int log = Bits.highest(Arrays.stream(shares).map(Math::abs).sum());
        var distribution = new FseDistribution(shares.length, log);
        for (int share : shares) distribution.add(share);
        distribution.log = log;
        return distribution;
    }

    int log() {
        return log;
    }

    int symbols() {
        return symbols;
    }

    int states(int symbol) {
        return Math.abs(shares[symbol]);
    }

    /** Gives each state its symbol. The step is odd, so it visits every state, and scatters a symbol's widely. */
    void spread(byte[] symbolOfState) {
        int size = 1 << log;
        int firstRare = size;
        for (int symbol = 0; symbol < symbols; symbol++) {
            if (shares[symbol] == RARE) symbolOfState[--firstRare] = (byte) symbol;
        }
        int step = (size >>> 1) + (size >>> 3) + 3;
        int state = 0;
        for (int symbol = 0; symbol < symbols; symbol++) {
            for (int i = 0; i < shares[symbol]; i++) {
                symbolOfState[state] = (byte) symbol;
                do state = (state + step) & (size - 1);
                while (state >= firstRare);
            }
        }
    }

    /** A code with one state, which spends no bits. */
    FseDistribution setToOnly(int symbol) {
        log = 0;
        symbols = 0;
        while (symbols < symbol) add(0);
        add(1);
        return this;
    }

    /** Scales counts to shares. Every symbol that occurs gets a state, and the likeliest make up the difference. */
    FseDistribution fit(int[] counts, int total) {
        symbols = counts.length;
        while (counts[symbols - 1] == 0) symbols--;
        log = Math.min(maxLog, Math.max(MIN_LOG, Math.max(Bits.highest(symbols) + 1, Bits.highest(total) - 2)));
        int left = 1 << log;
        for (int symbol = 0; symbol < symbols; symbol++) {
            shares[symbol] = counts[symbol] == 0 ? 0 : Math.max(1, ((counts[symbol] << log) + total / 2) / total);
            left -= shares[symbol];
        }
        for (; left < 0; left++) shares[likeliest()]--;
        shares[likeliest()] += left;
        return this;
    }

    private int likeliest() {
        int best = 0;
        for (int symbol = 1; symbol < symbols; symbol++) {
            if (shares[symbol] > shares[best]) best = symbol;
        }
        return best;
    }

    /**
     * Each share is written plus one, in just enough bits for the states that are left. Since that is seldom a power of
     * two, the smallest values can do with one bit less.
     */
    FseDistribution read(Input input) {
        log = MIN_LOG + peek(input, 0, LOG_BITS);
        if (log > maxLog) throw corrupt("a zstd table has too many states");
        symbols = 0;
        int used = LOG_BITS;
        for (int left = 1 << log; left > 0; left -= states(symbols - 1)) {
            int width = Bits.highest(left + 1);
            int shortValues = shortValues(left);
            int value = peek(input, used, width);
            if (value >= shortValues) {
                int wide = peek(input, used, ++width);
                if (wide != value) value = wide - shortValues;
            }
            used += width;
            add(value - 1);
            for (int zeros = MORE_ZEROS; value == 1 && zeros == MORE_ZEROS; used += 2) {
                zeros = peek(input, used, 2);
                for (int i = 0; i < zeros; i++) add(0);
            }
        }
        input.skip((used + 7) / 8);
        return this;
    }

    void write(Output output) {
        var bits = new BitWriter(output);
        bits.write(log - MIN_LOG, LOG_BITS);
        int left = 1 << log;
        int symbol = 0;
        while (left > 0) {
            int width = Bits.highest(left + 1);
            int value = shares[symbol] + 1;
            if (value < shortValues(left)) {
                bits.write(value, width);
            } else {
                bits.write(value < 1 << width ? value : value + shortValues(left), width + 1);
            }
            left -= states(symbol++);
            if (value != 1) continue;
            int zeros = 0;
            for (; shares[symbol] == 0; symbol++) zeros++;
            for (; zeros >= 0; zeros -= MORE_ZEROS) bits.write(Math.min(zeros, MORE_ZEROS), 2);
        }
        bits.padToByte();
    }

    private static int shortValues(int statesLeft) {
        return 2 * Integer.highestOneBit(statesLeft + 1) - (statesLeft + 2);
    }

    private static int peek(Input input, int bit, int count) {
        if (bit / 8 >= input.remaining()) throw Input.cutShort();
        return (int) Bits.low(Bytes.intAt(input.bytes(), input.position() + bit / 8) >>> (bit & 7), count);
    }

    private void add(int share) {
        if (symbols == shares.length) throw corrupt("a zstd table has too many symbols");
        shares[symbols++] = share;
    }
}
