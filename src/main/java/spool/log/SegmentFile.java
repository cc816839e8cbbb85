package spool.log;

import static spool.runtime.Invariants.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import spool.runtime.DiskFile;

/**
 * A segment's file of batches, whose last bytes may be in a buffer for a moment. To whoever reads or flushes it, they
 * are in the file.
 *
 * <p>The system takes one large, aligned write for a fraction of the work of many small ones, and the journal and the
 * readers at the end of the log then copy from memory. See the {@code producer} row of the benchmark.
 *
 * <p>This object's lock guards the buffer, and is never held while the file is used, so no reader waits for a write.
 */
final class SegmentFile implements DiskFile {
    private final DiskFile file;
    private final Object writeLock = new Object(); // Taken first. The fields below change only under both locks.
    private TailBuffers lender;
    private ByteBuffer tail; // Null unless it is buffering.
    private long tailStart;

    SegmentFile(DiskFile file) {
        this.file = file;
    }

    /** Returns false if it is buffering already, or gets no buffer. */
    boolean startBuffering(TailBuffers buffers, long endPosition) {
        synchronized (writeLock) {
            if (tail != null) return false;
            synchronized (this) {
                lender = buffers;
                tail = buffers.borrow();
                tailStart = endPosition;
                return tail != null;
            }
        }
    }

    void stopBuffering() {
        synchronized (writeLock) {
            writeTail();
            dropTail();
        }
    }

    @Override
    public void write(long position, ByteBuffer... buffers) {
        synchronized (writeLock) {
            if (tail == null) {
                file.write(position, buffers);
                return;
            }
            check(position == tailStart + tail.position(), "only appends are buffered", file.path());
            for (ByteBuffer bytes : buffers) {
                while (bytes.hasRemaining()) {
                    if (fillTail(bytes)) writeTail();
                }
            }
        }
    }

    /** Returns whether the tail has reached a position that is a multiple of its size. */
    private synchronized boolean fillTail(ByteBuffer bytes) {
        int roomBytes = tail.capacity() - (int) ((tailStart + tail.position()) % tail.capacity());
        int sizeBytes = Math.min(bytes.remaining(), roomBytes);
        tail.put(tail.position(), bytes, bytes.position(), sizeBytes).position(tail.position() + sizeBytes);
        bytes.position(bytes.position() + sizeBytes);
        return sizeBytes == roomBytes;
    }

    private void writeTail() {
        if (tail == null || tail.position() == 0) return;
        file.write(tailStart, tail.slice(0, tail.position()));
        synchronized (this) {
            tailStart += tail.position();
            tail.clear();
        }
    }

    private synchronized void dropTail() {
        if (tail != null) lender.giveBack(tail);
        tail = null;
    }

    /** How much of a range lies before the tail. Those bytes stay where they are. */
    private synchronized int storedBytes(long position, long sizeBytes) {
        return (int) (tail == null ? sizeBytes : Math.max(0, Math.min(sizeBytes, tailStart - position)));
    }

    private ByteBuffer buffered(long position, int sizeBytes) {
        check(position + sizeBytes <= tailStart + tail.position(), "nobody reads past the end", file.path());
        return tail.slice((int) (position - tailStart), sizeBytes);
    }

    @Override
    public void read(ByteBuffer into, long position) {
        int limit = into.limit();
        int storedBytes;
        synchronized (this) {
            storedBytes = storedBytes(position, into.remaining());
            int restBytes = into.remaining() - storedBytes;
            if (restBytes > 0) into.put(limit - restBytes, buffered(position + storedBytes, restBytes), 0, restBytes);
        }
        if (storedBytes > 0) file.read(into.limit(into.position() + storedBytes), position);
        into.limit(limit).position(limit);
    }

    @Override
    public long transferTo(long position, long sizeBytes, WritableByteChannel target) throws IOException {
        long sentBytes = 0;
        while (sentBytes < sizeBytes) {
            long at = position + sentBytes;
            int storedBytes;
            synchronized (this) {
                storedBytes = storedBytes(at, sizeBytes - sentBytes);
                if (storedBytes == 0) return sentBytes + target.write(buffered(at, (int) (sizeBytes - sentBytes)));
            }
            sentBytes += file.transferTo(at, storedBytes, target);
            if (position + sentBytes < at + storedBytes) break;
        }
        return sentBytes;
    }

    @Override
    public boolean isCached(int position, int sizeBytes) {
        int storedBytes = storedBytes(position, sizeBytes);
        return storedBytes == 0 || file.isCached(position, storedBytes);
    }

    @Override
    public void flush() {
        synchronized (writeLock) {
            writeTail();
        }
        file.flush();
    }

    @Override
    public long size() {
        stopBuffering();
        return file.size();
    }

    @Override
    public void truncate(long sizeBytes) {
        stopBuffering();
        file.truncate(sizeBytes);
    }

    @Override
    public ByteBuffer map(int sizeBytes) {
        stopBuffering();
        return file.map(sizeBytes);
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public void renameTo(Path newPath) {
        file.renameTo(newPath);
    }

    /** What is still buffered is dropped, as the log is being deleted. */
    @Override
    public void close() {
        synchronized (writeLock) {
            file.close();
            dropTail();
        }
    }
}
