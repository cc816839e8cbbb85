package spool.protocol;

import java.nio.ByteBuffer;
import spool.runtime.DiskFile;

/** A run of bytes that is passed along without being copied: record batches, mostly. */
public sealed interface Payload {
    Payload EMPTY = new InMemory(ByteBuffer.allocate(0));

    int sizeBytes();

    /** Fills the buffer with the bytes from {@code position} on. */
    void copyTo(ByteBuffer target, int position);

    /** All of the bytes in one buffer, which for a file means reading them. */
    default ByteBuffer toBuffer() {
        var copy = ByteBuffer.allocate(sizeBytes());
        copyTo(copy, 0);
        return copy.flip();
    }

    /** The bytes between the buffer's position and its limit, neither of which may move. */
    record InMemory(ByteBuffer bytes) implements Payload {
        @Override
        public int sizeBytes() {
            return bytes.remaining();
        }

        @Override
        public void copyTo(ByteBuffer target, int position) {
            target.put(target.position(), bytes, bytes.position() + position, target.remaining());
            target.position(target.limit());
        }

        @Override
        public ByteBuffer toBuffer() {
            return bytes.slice();
        }
    }

    record InFile(DiskFile file, long start, int sizeBytes) implements Payload {
        @Override
        public void copyTo(ByteBuffer target, int position) {
            file.read(target, start + position);
        }
    }
}
