package spool.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import spool.Main;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/**
 * A disk whose flushes take 2 ms longer, as a cloud volume's or a consumer drive's do. It inherits {@link Disk}'s
 * default methods rather than passing them on, so that the flushes inside those are slow too.
 */
public final class SlowDisk implements Disk {
    private static final long DELAY_NANOS = 2_000_000;

    private final Disk disk;

    private SlowDisk(Disk disk) {
        this.disk = disk;
    }

    /** Runs a Spool node on such a disk. */
    public static void main(String[] args) {
        Main.run(args, SlowDisk::new);
    }

    private static void delay() {
        long endNanos = System.nanoTime() + DELAY_NANOS;
        for (long left = DELAY_NANOS; left > 0; left = endNanos - System.nanoTime()) LockSupport.parkNanos(left);
    }

    @Override
    public DiskFile open(Path path) {
        return new SlowFile(disk.open(path));
    }

    @Override
    public DiskFile create(Path path) {
        return new SlowFile(disk.create(path));
    }

    @Override
    public void flushDirectory(Path directory) {
        disk.flushDirectory(directory);
        delay();
    }

    @Override
    public boolean exists(Path path) {
        return disk.exists(path);
    }

    @Override
    public boolean isDirectory(Path path) {
        return disk.isDirectory(path);
    }

    @Override
    public List<String> list(Path directory) {
        return disk.list(directory);
    }

    @Override
    public void createDirectory(Path directory) {
        disk.createDirectory(directory);
    }

    @Override
    public void rename(Path from, Path to) {
        disk.rename(from, to);
    }

    @Override
    public void delete(Path path) {
        disk.delete(path);
    }

    @Override
    public boolean tryLock(Path path) {
        return disk.tryLock(path);
    }

    @Override
    public long totalBytes(Path directory) {
        return disk.totalBytes(directory);
    }

    @Override
    public long usableBytes(Path directory) {
        return disk.usableBytes(directory);
    }

    private record SlowFile(DiskFile file) implements DiskFile {
        @Override
        public void flush() {
            file.flush();
            delay();
        }

        @Override
        public Path path() {
            return file.path();
        }

        @Override
        public long size() {
            return file.size();
        }

        @Override
        public void read(ByteBuffer into, long position) {
            file.read(into, position);
        }

        @Override
        public void write(long position, ByteBuffer... buffers) {
            file.write(position, buffers);
        }

        @Override
        public void truncate(long sizeBytes) {
            file.truncate(sizeBytes);
        }

        @Override
        public void renameTo(Path newPath) {
            file.renameTo(newPath);
        }

        @Override
        public boolean isCached(int position, int sizeBytes) {
            return file.isCached(position, sizeBytes);
        }

        @Override
        public ByteBuffer map(int sizeBytes) {
            return file.map(sizeBytes);
        }

        @Override
        public long transferTo(long position, long sizeBytes, WritableByteChannel target) throws IOException {
            return file.transferTo(position, sizeBytes, target);
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
