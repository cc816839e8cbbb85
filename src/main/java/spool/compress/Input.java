package spool.compress;

import static spool.compress.DecompressionException.corrupt;

/**
 * A range of an array that is read from its start, with every read checked against its end. Hot loops index the array
 * themselves, and may look up to {@link Bytes#SLACK} bytes past the end, provided that they use none of them.
 */
final class Input {
    private final byte[] bytes;
    private final int end;
    private int position;

    Input(byte[] bytes, int position, int end) {
        this.bytes = bytes;
        this.position = position;
        this.end = end;
    }

    byte[] bytes() {
        return bytes;
    }

    int position() {
        return position;
    }

    int end() {
        return end;
    }

    int remaining() {
        return end - position;
    }

    boolean hasRemaining() {
        return position < end;
    }

    int readByte() {
        return bytes[skip(1)] & 0xff;
    }

    int readInt() {
        return Bytes.intAt(bytes, skip(Integer.BYTES));
    }

    /** An unsigned little-endian number of none to eight bytes. */
    long readNumber(int sizeBytes) {
        long word = Bytes.longAt(bytes, skip(sizeBytes));
        return sizeBytes == Long.BYTES ? word : word & ((1L << 8 * sizeBytes) - 1);
    }

    /** The next bytes, as a range of their own. */
    Input take(int length) {
        int start = skip(length);
        return new Input(bytes, start, position);
    }

    /** Returns the position before the step. */
    int skip(int length) {
        if (length < 0 || length > remaining()) throw cutShort();
        position += length;
        return position - length;
    }

    static DecompressionException cutShort() {
        return corrupt("it is cut short");
    }
}
