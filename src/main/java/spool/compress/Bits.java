package spool.compress;

import static spool.compress.DecompressionException.corrupt;

/**
 * Reads zstd's bit streams. An entropy coder works from the last symbol to the first, so its stream is read backwards,
 * from the 1 bit that closes it.
 *
 * <p>A reader's whole state is a <i>cursor</i>: the number of bits in the array below the ones that it has read. That
 * is a plain number so that hot loops can keep it, or four of them, in registers.
 */
final class Bits {
    /** How many bits of a {@link #window} are sure to be valid. */
    static final int WINDOW_BITS = 56;

    private Bits() {}

    /** The cursor of a stream that has not been read yet. */
    static long top(Input stream) {
        int last = stream.hasRemaining() ? stream.bytes()[stream.end() - 1] & 0xff : 0;
        if (last == 0) throw corrupt("a zstd bit stream has no closing bit");
        return 8L * (stream.end() - 1) + highest(last);
    }

    /** The cursor of a stream that has been read exactly to its end. */
    static long bottom(Input stream) {
        return 8L * stream.position();
    }

    /**
     * The bits that come next, the first of them highest. The cursor must not be below the stream's bottom. The word
     * may reach seven bytes further down, where at the least there are the headers of the frame and the block.
     */
    static long window(byte[] bytes, long cursor) {
        return Bytes.longAt(bytes, (int) (cursor >>> 3) - 7) << 1 << (~cursor & 7);
    }

    /** The first bits of a window. Only the low six bits of the count matter, and it may be zero. */
    static int first(long window, int count) {
        return (int) (window >>> 1 >>> ~count);
    }

    static long low(long value, int count) {
        return value & ((1L << count) - 1);
    }

    /** The index of the highest bit that is set: the logarithm, rounded down. */
    static int highest(int value) {
        return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(value);
    }

    static DecompressionException wrongLength() {
        return corrupt("a zstd bit stream is longer or shorter than its symbols");
    }
}
