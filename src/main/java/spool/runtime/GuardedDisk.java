package spool.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A disk whose every change and flush passes through a guard. Reads go straight through. */
public record GuardedDisk(Disk disk, Guard guard) implements Disk {
    public interface Guard {
        /** @param change may be run more than once */
        void change(Path path, long sizeBytes, Runnable change);

        default void beforeFlush() {}
    }

    @Override
    public DiskFile open(Path path) {
        return new GuardedFile(disk.open(path), guard);
    }

    @Override
    public DiskFile create(Path path) {
        var created = new ArrayList<DiskFile>(1);
        guard.change(path, 0, () -> created.add(disk.create(path)));
        return created.isEmpty() ? open(path) : new GuardedFile(created.get(0), guard);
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
        guard.change(directory, 0, () -> disk.createDirectory(directory));
    }

    @Override
    public void rename(Path from, Path to) {
        guard.change(to, 0, () -> disk.rename(from, to));
    }

    @Override
    public void delete(Path path) {
        guard.change(path, 0, () -> disk.delete(path));
    }

    @Override
    public void flushDirectory(Path directory) {
        guard.beforeFlush();
        disk.flushDirectory(directory);
    }

    @Override
    public boolean tryLock(Path path) {
        return disk.tryLock(path);
    }

    @Override
    public long usableBytes(Path directory) {
        return disk.usableBytes(directory);
    }

    @Override
    public long totalBytes(Path directory) {
        return disk.totalBytes(directory);
    }

    /** Not a record: two handles on one file must not be equal. */
    private static final class GuardedFile implements DiskFile {
        private final DiskFile file;
        private final Guard guard;

        GuardedFile(DiskFile file, Guard guard) {
            this.file = file;
            this.guard = guard;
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
            var starts = new int[buffers.length];
            long sizeBytes = 0;
            for (int i = 0; i < buffers.length; i++) {
                starts[i] = buffers[i].position();
                sizeBytes += buffers[i].remaining();
            }
            guard.change(path(), sizeBytes, () -> {
                for (int i = 0; i < buffers.length; i++) buffers[i].position(starts[i]);
                file.write(position, buffers);
            });
        }

        @Override
        public void truncate(long sizeBytes) {
            guard.change(path(), 0, () -> file.truncate(sizeBytes));
        }

        @Override
        public void renameTo(Path newPath) {
            guard.change(newPath, 0, () -> file.renameTo(newPath));
        }

        @Override
        public void flush() {
            guard.beforeFlush();
            file.flush();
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
