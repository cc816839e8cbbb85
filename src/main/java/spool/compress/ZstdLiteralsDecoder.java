package spool.compress;

import static spool.compress.DecompressionException.corrupt;

import java.util.Arrays;

/** Reads the first section of a compressed {@link Zstd} block: its literals, which as a rule have a Huffman code. */
final class ZstdLiteralsDecoder {
    private static final int SYMBOLS_PER_WINDOW = Bits.WINDOW_BITS / HuffmanCode.MAX_BITS;
    private static final int MIN_LITERALS_FOR_STREAMS = 6;

    private final byte[] literals = new byte[Zstd.MAX_BLOCK_BYTES + Bytes.SLACK];
    private final HuffmanCode code = new HuffmanCode();

    /**
     * For every string of {@link HuffmanCode#MAX_BITS} bits: the symbol that it starts with, over that one's length.
     */
    private final short[] table = new short[1 << HuffmanCode.MAX_BITS];

    private boolean hasTable;

    void startFrame() {
        hasTable = false;
    }

    /** The result lasts until the next call. */
    Input decode(Input block) {
        int first = block.readByte();
        int type = first & 3;
        int format = first >>> 2 & 3;
        if (type == Zstd.RAW || type == Zstd.RUN) {
            int count = (format & 1) == 0 ? first >>> 3 : first >>> 4 | (int) block.readNumber(format / 2 + 1) << 4;
            if (type == Zstd.RAW) return block.take(count);
            Arrays.fill(literals, 0, checked(count), (byte) block.readByte());
            return new Input(literals, 0, count);
        }
        int sizeBits = Zstd.literalSizeBits(format);
        long sizes = first >>> 4 | block.readNumber(sizeBits / 4) << 4;
        int count = checked((int) Bits.low(sizes, sizeBits));
        Input streams = block.take((int) (sizes >>> sizeBits));
        if (type == Zstd.COMPRESSED) readTable(streams);
        if (!hasTable) throw corrupt("zstd literals reuse a table that was never given");
        if (format == 0) {
            finishStream(streams, Bits.top(streams), 0, count);
        } else {
            decodeStreams(streams, count);
        }
        return new Input(literals, 0, count);
    }

    private static int checked(int count) {
        if (count > Zstd.MAX_BLOCK_BYTES) throw ZstdDecoder.blockTooLarge();
        return count;
    }

    private void readTable(Input input) {
        code.read(input);
        for (int symbol = 0; symbol < code.symbols(); symbol++) {
            int length = code.length(symbol);
            if (length == 0) continue;
            int freeBits = HuffmanCode.MAX_BITS - length;
            int from = code.bits(symbol) << freeBits;
            Arrays.fill(table, from, from + (1 << freeBits), (short) (symbol << 8 | length));
        }
        hasTable = true;
    }

    /**
     * A symbol can't be found until the one before it is, so taking turns among the streams keeps the processor busy.
     */
    private void decodeStreams(Input input, int count) {
        if (count < MIN_LITERALS_FOR_STREAMS) throw corrupt("too few zstd literals for four streams");
        Input sizes = input.take(2 * (Zstd.STREAMS - 1));
        Input first = input.take((int) sizes.readNumber(2));
        Input second = input.take((int) sizes.readNumber(2));
        Input third = input.take((int) sizes.readNumber(2));
        byte[] in = input.bytes();
        long bottom = Bits.bottom(first);
        long a = Bits.top(first);
        long b = Bits.top(second);
        long c = Bits.top(third);
        long d = Bits.top(input);
        int each = Zstd.literalsPerStream(count);
        int done = 0;
        for (; done + SYMBOLS_PER_WINDOW <= count - 3 * each; done += SYMBOLS_PER_WINDOW) {
            // This only keeps reads in the array. A stream that strays into its neighbour is caught at its end.
            if ((a - bottom | b - bottom | c - bottom | d - bottom) < 0) throw Bits.wrongLength();
            a -= decodeWindow(Bits.window(in, a), done);
            b -= decodeWindow(Bits.window(in, b), done + each);
            c -= decodeWindow(Bits.window(in, c), done + 2 * each);
            d -= decodeWindow(Bits.window(in, d), done + 3 * each);
        }
        finishStream(first, a, done, each);
        finishStream(second, b, done + each, 2 * each);
        finishStream(third, c, done + 2 * each, 3 * each);
        finishStream(input, d, done + 3 * each, count);
    }

    /** Returns the number of bits used. A shift looks only at the low bits of an entry, which are its length. */
    private int decodeWindow(long window, int at) {
        long rest = window;
        int used = 0;
        for (int i = 0; i < SYMBOLS_PER_WINDOW; i++) {
            int entry = entryFor(rest);
            literals[at + i] = (byte) (entry >> 8);
            rest <<= entry;
            used += entry;
        }
        return used & 0xff;
    }

    private void finishStream(Input stream, long from, int at, int end) {
        long cursor = from;
        for (int i = at; i < end; i++) {
            if (cursor < Bits.bottom(stream)) throw Bits.wrongLength();
            int entry = entryFor(Bits.window(stream.bytes(), cursor));
            literals[i] = (byte) (entry >> 8);
            cursor -= entry & 0xff;
        }
        if (cursor != Bits.bottom(stream)) throw Bits.wrongLength();
    }

    private int entryFor(long window) {
        return table[(int) (window >>> (Long.SIZE - HuffmanCode.MAX_BITS))];
    }
}
