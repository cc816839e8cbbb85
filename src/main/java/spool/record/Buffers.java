package spool.record;

import java.nio.ByteBuffer;

/** Heap buffers that grow. */
public final class Buffers {
    private Buffers() {}

    /** Returns the buffer, or a larger one with the same contents and position. */
    public static ByteBuffer withRoom(ByteBuffer buffer, int sizeBytes) {
        if (buffer.remaining() >= sizeBytes) return buffer;
        int capacity = Math.max(2 * buffer.capacity(), Math.addExact(buffer.position(), sizeBytes));
        return ByteBuffer.allocate(capacity).put(buffer.flip());
    }

    /** A copy of the bytes that remain, or null for null. The position is not moved. */
    public static byte[] toArray(ByteBuffer buffer) {
        if (buffer == null) return null;
        var bytes = new byte[buffer.remaining()];
        buffer.get(buffer.position(), bytes);
        return bytes;
    }
}
