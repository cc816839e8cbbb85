package spool.net;

import java.nio.ByteBuffer;

/** One request or response, as a view of the pooled buffer that it was read into. */
public final class Frame {
    private final ByteBuffer bytes;
    private final BufferPool.Buffer buffer;

    Frame(ByteBuffer bytes, BufferPool.Buffer buffer) {
        this.bytes = bytes;
        this.buffer = buffer;
        buffer.retain();
    }

    /** What follows the size. */
    ByteBuffer bytes() {
        return bytes;
    }

    boolean isOverdraft() {
        return buffer.isOverdraft();
    }

    /** Keeps the frame's batches valid until a matching {@link #release}. */
    public void retain() {
        buffer.retain();
    }

    public void release() {
        buffer.release();
    }
}
