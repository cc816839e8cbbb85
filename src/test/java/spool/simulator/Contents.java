package spool.simulator;

import java.util.Arrays;

/** Bytes that can grow. Those past the size are always zero, so holes read as zeros. */
final class Contents {
    private byte[] bytes = new byte[0];
    private int size;

    byte[] array() {
        return bytes;
    }

    int size() {
        return size;
    }

    void write(int position, byte[] source, int from, int length) {
        if (position + length > size) resize(position + length);
        System.arraycopy(source, from, bytes, position, length);
    }

    void resize(int newSize) {
        if (newSize > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(newSize, 2 * bytes.length));
        if (newSize < size) Arrays.fill(bytes, newSize, size, (byte) 0);
        size = newSize;
    }

    Contents copy() {
        var copy = new Contents();
        copy.write(0, bytes, 0, size);
        return copy;
    }
}
