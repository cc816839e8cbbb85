package spool.compress;

import java.util.Arrays;

/** Gathers a block's literals, and writes what {@link ZstdLiteralsDecoder} reads. */
final class ZstdLiteralsEncoder {
    /** Fewer can't pay for the description of a code. */
    private static final int MIN_TO_COMPRESS = 64;

    private static final int MIN_FOR_STREAMS = 256;

    private final byte[] literals = new byte[Zstd.MAX_BLOCK_BYTES + Bytes.SLACK];
    private final int[] counts = new int[HuffmanCode.MAX_SYMBOLS];
    private final HuffmanCode code = new HuffmanCode();
    private int count;

    void add(byte[] bytes, int at, int length) {
        Bytes.copy(bytes, at, literals, count, length);
        count += length;
    }

    void drainTo(Output output) {
        int start = output.size();
        if (count < MIN_TO_COMPRESS || !writeCompressed(output) || output.size() - start >= count) {
            output.truncate(start);
            if (count < 1 << 5) {
                output.putNumber(count << 3 | Zstd.RAW, 1);
            } else if (count < 1 << 12) {
                output.putNumber(count << 4 | 1 << 2 | Zstd.RAW, 2);
            } else {
                output.putNumber(count << 4 | 3 << 2 | Zstd.RAW, 3);
            }
            output.put(literals, 0, count);
        }
        count = 0;
    }

    /** Returns false if a Huffman code is of no use. */
    private boolean writeCompressed(Output output) {
        Arrays.fill(counts, 0);
        for (int i = 0; i < count; i++) counts[literals[i] & 0xff]++;
        if (counts[literals[0] & 0xff] == count) return false;
        code.fit(counts);
        if (codedBytes() >= count - count / 64) return false;

        int format = count < MIN_FOR_STREAMS ? 0 : 1;
        while (count >= 1 << Zstd.literalSizeBits(format)) format++;
        int sizeBits = Zstd.literalSizeBits(format);
        int headerBytes = 1 + sizeBits / 4;
        output.putNumber(0, headerBytes);
        int start = output.size();
        if (!code.write(output)) return false;
        if (format == 0) {
            writeStream(0, count, output);
        } else {
            writeStreams(output);
        }
        long sizes = (long) (output.size() - start) << sizeBits | count;
        output.setNumber(start - headerBytes, sizes << 4 | format << 2 | Zstd.COMPRESSED, headerBytes);
        return true;
    }

    private int codedBytes() {
        int bits = 0;
        for (int symbol = 0; symbol < code.symbols(); symbol++) bits += counts[symbol] * code.length(symbol);
        return bits / 8;
    }

    private void writeStreams(Output output) {
        int sizesAt = output.size();
        output.putNumber(0, 2 * (Zstd.STREAMS - 1));
        int each = Zstd.literalsPerStream(count);
        for (int stream = 0; stream < Zstd.STREAMS; stream++) {
            int start = output.size();
            writeStream(stream * each, Math.min(count, (stream + 1) * each), output);
            if (stream < Zstd.STREAMS - 1) output.setNumber(sizesAt + 2 * stream, output.size() - start, 2);
        }
    }

    private void writeStream(int from, int to, Output output) {
        var bits = new BitWriter(output);
        for (int i = to - 1; i >= from; i--) {
            int symbol = literals[i] & 0xff;
            bits.write(code.bits(symbol), code.length(symbol));
        }
        bits.close();
    }
}
