package spool.record;

import java.nio.ByteBuffer;

/** Writes integers seven bits to a byte. Signed ones are first zigzagged, so that small negatives stay short. */
public final class Varints {
    public static final int MAX_INT_BYTES = 5;

    private Varints() {}

    public static void putUnsigned(ByteBuffer out, long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) out.put((byte) (rest | 0x80));
        out.put((byte) rest);
    }

    static void putSigned(ByteBuffer out, long value) {
        putUnsigned(out, zigzag(value));
    }

    static int sizeOfSigned(long value) {
        return (Long.SIZE - Long.numberOfLeadingZeros(zigzag(value) | 1) + 6) / 7;
    }

    private static long zigzag(long value) {
        return (value << 1) ^ (value >> 63);
    }
}
