package spool.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/** A file with one writing thread and any number of readers. Failures are {@link UncheckedIOException}s. */
public interface DiskFile extends AutoCloseable {
    Path path();

    long size();

    /** Fills the buffer, or fails with an {@link EOFException} as the cause. */
    void read(ByteBuffer into, long position);

    /** Writes all of each buffer, one after the other, with one gathered write. */
    void write(long position, ByteBuffer... buffers);

    void truncate(long sizeBytes);

    /** Renames the file, as {@link Disk#rename} does, and this handle goes with it. Its readers notice nothing. */
    void renameTo(Path newPath);

    /** Returns once the file's bytes and size would survive a power cut. Never retry a flush that failed. */
    void flush();

    /** The file's first bytes, read-only. They must not be changed or cut off while the buffer is reachable. */
    ByteBuffer map(int sizeBytes);

    /** Whether reading this range would not wait for the device. It may say no when it can't tell. */
    boolean isCached(int position, int sizeBytes);

    /** Sends what the channel has room for. Only a {@link Socket} calls this. */
    long transferTo(long position, long sizeBytes, WritableByteChannel target) throws IOException;

    /** Later calls fail, on every thread, with a {@link ClosedChannelException} as the cause. */
    @Override
    void close();
}
