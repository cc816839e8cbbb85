package spool.compress;

import static spool.compress.DecompressionException.corrupt;

import java.util.stream.IntStream;

/**
 * A prefix code for bytes, and how a zstd block describes it (RFC 8878, 4.2.1). Only each symbol's <i>weight</i> is
 * sent: 1 for the longest codes, one more for each bit less, and 0 for a symbol that is not used. The bits follow,
 * since codes are given out in order of weight and then of symbol. The last weight follows too, as the code has no
 * gaps.
 */
final class HuffmanCode {
    static final int MAX_BITS = 11;
    static final int MAX_SYMBOLS = 256;

    /** A first byte below this is the size of FSE-coded weights. From here up, it counts weights of four bits each. */
    private static final int PLAIN_WEIGHTS = 128;

    private static final int MAX_WEIGHTS_LOG = 6;
    private static final int WEIGHTS = MAX_BITS + 1;

    private final int[] weights = new int[MAX_SYMBOLS];
    private final int[] bits = new int[MAX_SYMBOLS];
    private final FseDistribution distribution = new FseDistribution(WEIGHTS, MAX_WEIGHTS_LOG);
    private final FseTable table =
            new FseTable(MAX_WEIGHTS_LOG, IntStream.range(0, WEIGHTS).toArray(), new int[WEIGHTS]);
    private final FseEncoder encoder = new FseEncoder();
    private int symbols;
    private int longest;

    /** One more than the highest symbol that is used. */
    int symbols() {
        return symbols;
    }

    /** Zero for a symbol that is not used. */
    int length(int symbol) {
        return weights[symbol] == 0 ? 0 : longest + 1 - weights[symbol];
    }

    int bits(int symbol) {
        return bits[symbol];
    }

    /** At least two symbols must occur. */
    void fit(int[] counts) {
        int[] lengths = HuffmanTree.lengths(counts, MAX_BITS);
        longest = 0;
        for (int length : lengths) longest = Math.max(longest, length);
        for (int symbol = 0; symbol < MAX_SYMBOLS; symbol++) {
            weights[symbol] = lengths[symbol] == 0 ? 0 : longest + 1 - lengths[symbol];
            if (lengths[symbol] > 0) symbols = symbol + 1;
        }
        assignBits();
    }

    void read(Input input) {
        int header = input.readByte();
        symbols = 0;
        if (header < PLAIN_WEIGHTS) {
            readCodedWeights(input.take(header));
        } else {
            readPlainWeights(input, header - PLAIN_WEIGHTS + 1);
        }
        int covered = 0;
        for (int symbol = 0; symbol < symbols; symbol++) covered += span(weights[symbol]);
        longest = Bits.highest(covered) + 1;
        int gap = (1 << longest) - covered;
        if (covered == 0 || longest > MAX_BITS || Integer.bitCount(gap) != 1) throw badWeights();
        weights[symbols++] = Bits.highest(gap) + 1;
        assignBits();
    }

    private void readPlainWeights(Input input, int count) {
        while (symbols < count) {
            int pair = input.readByte();
            add(pair >>> 4);
            if (symbols < count) add(pair & 0xf);
        }
    }

    /** Two states take turns. Nothing counts the weights: they end when a state asks for bits that are not there. */
    private void readCodedWeights(Input stream) {
        table.fill(distribution.read(stream));
        long cursor = Bits.top(stream) - 2L * table.log();
        if (cursor < Bits.bottom(stream)) throw Bits.wrongLength();
        long cell = table.firstCell(stream.bytes(), cursor + 2L * table.log());
        long waiting = table.firstCell(stream.bytes(), cursor + table.log());
        while (cursor >= Bits.bottom(stream)) {
            add(FseTable.value(cell, 0));
            long next = table.cells()[FseTable.nextState(cell, Bits.window(stream.bytes(), cursor))];
            cursor -= FseTable.stateBits(cell);
            cell = waiting;
            waiting = next;
        }
        add(FseTable.value(cell, 0));
    }

    private void add(int weight) {
        if (symbols == MAX_SYMBOLS - 1) throw badWeights();
        weights[symbols++] = weight;
    }

    /** Returns false if the format has no way to describe this code. Some bytes may have been written even so. */
    boolean write(Output output) {
        int count = symbols - 1;
        int headerAt = output.size();
        output.putNumber(0, 1);
        if (writeCodedWeights(count, output)) {
            int size = output.size() - headerAt - 1;
            output.setNumber(headerAt, size, 1);
            if (size < (count + 1) / 2) return true;
        }
        if (count > PLAIN_WEIGHTS) return false;
        output.truncate(headerAt);
        output.putNumber(PLAIN_WEIGHTS + count - 1, 1);
        for (int i = 0; i < count; i += 2) output.putNumber(weights[i] << 4 | (i + 1 < count ? weights[i + 1] : 0), 1);
        return true;
    }

    private boolean writeCodedWeights(int count, Output output) {
        var counts = new int[WEIGHTS];
        for (int i = 0; i < count; i++) counts[weights[i]]++;
        if (counts[weights[0]] == count) return false; // They would take no bits, and so would have no end.
        distribution.fit(counts, count).write(output);
        encoder.fill(distribution);
        var stream = new BitWriter(output);
        var states = new int[2];
        for (int i = count - 1; i >= 0; i--) {
            states[i % 2] =
                    i >= count - 2 ? encoder.start(weights[i]) : encoder.encode(weights[i], states[i % 2], stream);
        }
        encoder.finish(states[1], stream);
        encoder.finish(states[0], stream);
        stream.close();
        return true;
    }

    private void assignBits() {
        var starts = new int[WEIGHTS + 1];
        for (int symbol = 0; symbol < symbols; symbol++) starts[weights[symbol] + 1] += span(weights[symbol]);
        if (starts[2] == 0) throw badWeights(); // No code is as long as the longest.
        for (int weight = 1; weight < WEIGHTS; weight++) starts[weight + 1] += starts[weight];
        for (int symbol = 0; symbol < symbols; symbol++) {
            int weight = weights[symbol];
            if (weight == 0) continue;
            bits[symbol] = starts[weight] >>> (weight - 1);
            starts[weight] += span(weight);
        }
    }

    /** How many strings of the longest length start with a code of this weight. */
    private static int span(int weight) {
        return 1 << weight >>> 1;
    }

    private static DecompressionException badWeights() {
        return corrupt("zstd literals have weights that make no Huffman code");
    }
}
