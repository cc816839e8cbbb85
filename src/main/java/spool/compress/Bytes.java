package spool.compress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Wide little-endian access to arrays, and the two copies that decoding is made of.
 *
 * <p>Most copies are a few bytes long, and deciding how many to move would cost more than moving too many. So every
 * array has {@link #SLACK} bytes to spare after its contents, and a copy may spill into them. What spills is
 * overwritten by the next copy, or lies past the end of the result.
 */
final class Bytes {
    static final int SLACK = 32;

    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private Bytes() {}

    static long longAt(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    static int intAt(byte[] bytes, int at) {
        return (int) INTS.get(bytes, at);
    }

    static void putLong(byte[] bytes, int at, long value) {
        LONGS.set(bytes, at, value);
    }

    /** Copies literals, from one array to another. Most runs of them fit in a word. */
    static void copy(byte[] from, int fromAt, byte[] to, int toAt, int length) {
        putLong(to, toAt, longAt(from, fromAt));
        if (length <= 8) return;
        putLong(to, toAt + 8, longAt(from, fromAt + 8));
        if (length > 16) System.arraycopy(from, fromAt, to, toAt, length);
    }

    /** Copies a match. One that is longer than its distance reads what it has just written, and so makes a pattern. */
    static void repeat(byte[] bytes, int at, int distance, int length) {
        if (length > SLACK || distance < Long.BYTES) {
            repeatByDoubling(bytes, at, distance, length);
            return;
        }
        int from = at - distance;
        putLong(bytes, at, longAt(bytes, from));
        putLong(bytes, at + 8, longAt(bytes, from + 8));
        if (length <= 16) return;
        putLong(bytes, at + 16, longAt(bytes, from + 16));
        putLong(bytes, at + 24, longAt(bytes, from + 24));
    }

    private static void repeatByDoubling(byte[] bytes, int at, int distance, int length) {
        int done = 0;
        while (done < length) {
            int step = Math.min(distance + done, length - done);
            System.arraycopy(bytes, at - distance, bytes, at + done, step);
            done += step;
        }
    }
}
