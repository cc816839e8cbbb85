package spool.compress;

import java.util.Arrays;

/** Gathers a block's sequences, and writes what {@link ZstdSequencesDecoder} reads, in the opposite order. */
final class ZstdSequencesEncoder {
    /** Fewer can't pay for the description of a code. */
    private static final int MIN_FOR_OWN_CODE = 32;

    private final Column literalCounts = new Column(SequenceField.LITERAL_COUNT);
    private final Column offsets = new Column(SequenceField.OFFSET);
    private final Column matchLengths = new Column(SequenceField.MATCH_LENGTH);
    private final RecentDistances recent = new RecentDistances();
    private int count;

    void add(int literalCount, int distance, int matchLength) {
        literalCounts.set(count, literalCount);
        offsets.set(count, recent.offsetOf(distance, literalCount));
        matchLengths.set(count++, matchLength);
    }

    void drainTo(Output output) {
        writeCount(output);
        if (count > 0) {
            int modesAt = output.size();
            output.putNumber(0, 1);
            int modes = literalCounts.describe(count, output) << 6
                    | offsets.describe(count, output) << 4
                    | matchLengths.describe(count, output) << 2;
            output.setNumber(modesAt, modes, 1);
            writeStream(new BitWriter(output));
        }
        count = 0;
        recent.forget(); // The block may yet be stored raw, and then the decoder never sees its distances.
    }

    private void writeCount(Output output) {
        if (count >= Zstd.THREE_BYTE_COUNT) {
            output.putNumber((count - Zstd.THREE_BYTE_COUNT) << 8 | 0xff, 3);
        } else if (count >= Zstd.TWO_BYTE_COUNT) {
            output.putNumber(count << 8 | Zstd.TWO_BYTE_COUNT | count >>> 8, 2);
        } else {
            output.putNumber(count, 1);
        }
    }

    private void writeStream(BitWriter bits) {
        for (int i = count - 1; i >= 0; i--) {
            if (i < count - 1) {
                offsets.writeSymbol(i, bits);
                matchLengths.writeSymbol(i, bits);
                literalCounts.writeSymbol(i, bits);
            }
            literalCounts.writeExtraBits(i, bits);
            matchLengths.writeExtraBits(i, bits);
            offsets.writeExtraBits(i, bits);
        }
        matchLengths.finish(bits);
        offsets.finish(bits);
        literalCounts.finish(bits);
        bits.close();
    }

    /** One field of every sequence, and its code. */
    private static final class Column {
        private final SequenceField field;
        private final FseDistribution distribution;
        private final FseEncoder predefined;
        private final FseEncoder own = new FseEncoder();
        private final int[] counts;
        private int[] entries = new int[256]; // A value, over its symbol in the low byte.
        private FseEncoder encoder;
        private int state;

        Column(SequenceField field) {
            this.field = field;
            distribution = field.newDistribution();
            predefined = new FseEncoder().fill(field.predefined());
            counts = new int[field.symbols()];
        }

        void set(int index, int value) {
            if (index == entries.length) entries = Arrays.copyOf(entries, 2 * index);
            int symbol = field.symbolOf(value);
            entries[index] = value << 8 | symbol;
            counts[symbol]++;
        }

        /** Chooses a code, writes what the decoder must know of it, and returns its mode. */
        int describe(int count, Output output) {
            int last = entries[count - 1] & 0xff;
            int mode;
            if (count < MIN_FOR_OWN_CODE) {
                mode = Zstd.PREDEFINED;
            } else if (counts[last] == count) {
                mode = Zstd.RUN;
                distribution.setToOnly(last);
                output.putNumber(last, 1);
            } else {
                mode = Zstd.COMPRESSED;
                distribution.fit(counts, count).write(output);
            }
            encoder = mode == Zstd.PREDEFINED ? predefined : own.fill(distribution);
            state = encoder.start(last);
            Arrays.fill(counts, 0);
            return mode;
        }

        void writeSymbol(int index, BitWriter bits) {
            state = encoder.encode(entries[index] & 0xff, state, bits);
        }

        void writeExtraBits(int index, BitWriter bits) {
            field.writeExtraBits(entries[index] >>> 8, entries[index] & 0xff, bits);
        }

        void finish(BitWriter bits) {
            encoder.finish(state, bits);
        }
    }
}
