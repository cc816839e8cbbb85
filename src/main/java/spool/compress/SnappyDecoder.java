package spool.compress;

import static spool.compress.DecompressionException.corrupt;

/** Reads {@link Snappy}, bare or framed. */
final class SnappyDecoder implements Decoder {
    private static final int MAX_VARINT_BITS = 35;

    @Override
    public void decode(Input input, Output output) {
        if (!isAtHeader(input)) {
            decodeBlock(input, output);
            return;
        }
        while (input.hasRemaining()) {
            // Streams may be joined end to end. Their versions are ignored: some writers get the byte order wrong.
            if (isAtHeader(input)) {
                input.skip(Snappy.XERIAL_HEADER_BYTES);
            } else {
                decodeBlock(input.take(Integer.reverseBytes(input.readInt())), output);
            }
        }
    }

    private static boolean isAtHeader(Input input) {
        return input.remaining() >= Long.BYTES && Bytes.longAt(input.bytes(), input.position()) == Snappy.XERIAL_MAGIC;
    }

    private static void decodeBlock(Input block, Output output) {
        long claimed = readVarint(block);
        output.checkFits(claimed);
        int size;
        while ((size = expand(block, output.bytes(), output.size(), (int) Math.min(claimed, output.room()))) < 0) {
            if (output.room() >= claimed) throw corrupt("a snappy block is longer than it says");
            output.grow();
        }
        if (size != claimed) throw corrupt("a snappy block is shorter than it says");
        output.advance(size);
    }

    private static long readVarint(Input input) {
        long value = 0;
        for (int shift = 0; shift < MAX_VARINT_BITS; shift += 7) {
            int next = input.readByte();
            value |= (long) (next & 0x7f) << shift;
            if (next < 0x80) return value;
        }
        throw corrupt("a snappy block's length does not end");
    }

    /**
     * Returns the decoded size, or -1 if it needs more room. Starting again then is rare, and keeps this loop tight.
     */
    private static int expand(Input block, byte[] out, int start, int room) {
        byte[] in = block.bytes();
        int inAt = block.position();
        int inEnd = block.end();
        int outAt = start;
        int outEnd = start + room;
        while (inAt < inEnd) {
            long word = Bytes.longAt(in, inAt++);
            int kind = (int) word & 3;
            int length = ((int) word >>> 2 & 0x3f) + 1;
            if (kind == Snappy.LITERALS) {
                if (length > Snappy.MAX_LITERALS_IN_TAG) {
                    int countBytes = length - Snappy.MAX_LITERALS_IN_TAG;
                    length = (int) Math.min(Bits.low(word >>> 8, 8 * countBytes) + 1, Integer.MAX_VALUE);
                    inAt += countBytes;
                }
                if (length > inEnd - inAt) throw Input.cutShort();
                if (length > outEnd - outAt) return -1;
                Bytes.copy(in, inAt, out, outAt, length);
                inAt += length;
            } else {
                int distance = (int) (word >>> 8);
                if (kind == Snappy.NEAR_MATCH) {
                    length = ((int) word >>> 2 & 7) + Snappy.MIN_NEAR_LENGTH;
                    distance = ((int) word & 0xe0) << 3 | distance & 0xff;
                    inAt += 1;
                } else if (kind == Snappy.MATCH) {
                    distance &= 0xffff;
                    inAt += 2;
                } else {
                    inAt += 4;
                }
                if (distance <= 0 || distance > outAt - start) throw DecompressionException.badDistance();
                if (length > outEnd - outAt) return -1;
                Bytes.repeat(out, outAt, distance, length);
            }
            outAt += length;
        }
        if (inAt > inEnd) throw Input.cutShort();
        return outAt - start;
    }
}
