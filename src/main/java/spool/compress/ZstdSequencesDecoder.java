package spool.compress;

import static spool.compress.DecompressionException.corrupt;

/**
 * Reads the second section of a compressed {@link Zstd} block, and carries out each sequence as it is read. Three FSE
 * decoders, one for each {@link SequenceField}, take turns on one bit stream.
 */
final class ZstdSequencesDecoder {
    /** What a window has left once the three states have had their most. */
    private static final int SPARE_BITS = Bits.WINDOW_BITS - 26;

    private final FieldTable literalCounts = new FieldTable(SequenceField.LITERAL_COUNT);
    private final FieldTable offsets = new FieldTable(SequenceField.OFFSET);
    private final FieldTable matchLengths = new FieldTable(SequenceField.MATCH_LENGTH);
    private final RecentDistances recent = new RecentDistances();
    private int frameStart;
    private int windowBytes;

    void startFrame(int start, int window) {
        frameStart = start;
        windowBytes = window;
        literalCounts.current = null;
        offsets.current = null;
        matchLengths.current = null;
        recent.startFrame();
    }

    /** The output must have room for {@code maxBytes}. */
    void decode(Input section, Input literals, Output output, int maxBytes) {
        int end = output.size() + maxBytes;
        int count = readCount(section);
        if (count > 0) {
            int modes = section.readByte();
            if ((modes & 3) != 0) throw corrupt("zstd sequences have an unknown flag");
            literalCounts.choose(modes >>> 6, section);
            offsets.choose(modes >>> 4 & 3, section);
            matchLengths.choose(modes >>> 2 & 3, section);
            output.advance(execute(count, section, literals, output.bytes(), output.size(), end));
        } else if (section.hasRemaining()) {
            throw Bits.wrongLength();
        }
        if (literals.remaining() > end - output.size()) throw ZstdDecoder.blockTooLarge();
        output.put(literals);
    }

    private static int readCount(Input section) {
        int first = section.readByte();
        if (first < Zstd.TWO_BYTE_COUNT) return first;
        if (first < 0xff) return (first - Zstd.TWO_BYTE_COUNT) << 8 | section.readByte();
        return Zstd.THREE_BYTE_COUNT + (int) section.readNumber(2);
    }

    /** Returns the number of bytes written. */
    private int execute(int count, Input stream, Input literals, byte[] out, int start, int outEnd) {
        byte[] in = stream.bytes();
        long bottom = Bits.bottom(stream);
        long cursor = Bits.top(stream);
        long[] countCells = literalCounts.current.cells();
        long[] offsetCells = offsets.current.cells();
        long[] lengthCells = matchLengths.current.cells();

        long countCell = literalCounts.current.firstCell(in, cursor);
        cursor -= literalCounts.current.log();
        if (cursor < bottom) throw Bits.wrongLength();
        long offsetCell = offsets.current.firstCell(in, cursor);
        cursor -= offsets.current.log();
        if (cursor < bottom) throw Bits.wrongLength();
        long lengthCell = matchLengths.current.firstCell(in, cursor);
        cursor -= matchLengths.current.log();

        byte[] literalBytes = literals.bytes();
        int literalsAt = literals.position();
        int literalsEnd = literals.end();
        int outAt = start;
        int left = count;
        do {
            if (cursor < bottom) throw Bits.wrongLength();
            long window = Bits.window(in, cursor);
            int offset = FseTable.value(offsetCell, window);
            window <<= offsetCell;
            int matchLength = FseTable.value(lengthCell, window);
            window <<= lengthCell;
            int extraBits = FseTable.extraBits(offsetCell + lengthCell + countCell);
            cursor -= extraBits;
            if (extraBits > SPARE_BITS) {
                if (cursor < bottom) throw Bits.wrongLength();
                window = Bits.window(in, cursor + FseTable.extraBits(countCell));
            }
            int literalCount = FseTable.value(countCell, window);
            window <<= countCell;

            if (--left > 0) {
                cursor -= FseTable.stateBits(offsetCell + lengthCell + countCell);
                int countState = FseTable.nextState(countCell, window);
                window <<= FseTable.stateBits(countCell);
                int lengthState = FseTable.nextState(lengthCell, window);
                window <<= FseTable.stateBits(lengthCell);
                offsetCell = offsetCells[FseTable.nextState(offsetCell, window)];
                countCell = countCells[countState];
                lengthCell = lengthCells[lengthState];
            }

            int distance = recent.resolve(offset, literalCount);
            if (literalCount > literalsEnd - literalsAt) throw corrupt("zstd sequences use more literals than exist");
            if (literalCount + matchLength > outEnd - outAt) throw ZstdDecoder.blockTooLarge();
            Bytes.copy(literalBytes, literalsAt, out, outAt, literalCount);
            literalsAt += literalCount;
            outAt += literalCount;
            if (distance <= 0 || distance > outAt - frameStart || distance > windowBytes) {
                throw DecompressionException.badDistance();
            }
            Bytes.repeat(out, outAt, distance, matchLength);
            outAt += matchLength;
        } while (left > 0);
        if (cursor != bottom) throw Bits.wrongLength();
        literals.skip(literalsAt - literals.position());
        return outAt - start;
    }

    /** The table that one field uses, which a later block of the frame may use again. */
    private static final class FieldTable {
        private final SequenceField field;
        private final FseDistribution distribution;
        private final FseTable predefined;
        private final FseTable own;
        private FseTable current;

        FieldTable(SequenceField field) {
            this.field = field;
            distribution = field.newDistribution();
            own = field.newTable();
            predefined = field.newTable().fill(field.predefined());
        }

        void choose(int mode, Input section) {
            current = switch (mode) {
                case Zstd.PREDEFINED -> predefined;
                case Zstd.RUN -> own.fill(distribution.setToOnly(section.readByte()));
                case Zstd.COMPRESSED -> own.fill(distribution.read(section));
                default -> current;
            };
            if (current == null) throw corrupt("zstd sequences reuse the " + field + " table, which was never given");
        }
    }
}
