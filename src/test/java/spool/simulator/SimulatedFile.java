package spool.simulator;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import spool.runtime.DiskFile;

/** A handle. Like the real one, it finds its file when first used and then keeps it, but asks for the size by name. */
final class SimulatedFile implements DiskFile {
    private final MountedDisk disk;
    private final SimulatedDisk device;
    private Path path;
    private FileInode opened; // Null until first used.
    private FileInode named;
    private long namedAtVersion = -1;
    private boolean closed;

    SimulatedFile(MountedDisk disk, SimulatedDisk device, Path path, FileInode opened) {
        this.disk = disk;
        this.device = device;
        this.path = path;
        this.opened = opened;
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public long size() {
        requireOpen();
        if (namedAtVersion != device.namesVersion()) {
            named = disk.file(path);
            namedAtVersion = device.namesVersion();
        }
        return named.usedBytes();
    }

    @Override
    public void read(ByteBuffer into, long position) {
        FileInode file = file();
        if (!into.hasRemaining()) return;
        requireSize(file, position + into.remaining());
        device.onRead(path);
        into.put(file.view(position, into.remaining()));
    }

    @Override
    public void write(long position, ByteBuffer... buffers) {
        FileInode file = fileToChange();
        int sizeBytes = 0;
        for (ByteBuffer buffer : buffers) sizeBytes += buffer.remaining();
        var gathered = ByteBuffer.allocate(sizeBytes);
        for (ByteBuffer buffer : buffers) gathered.put(buffer);
        device.write(path, file, position, gathered.array());
    }

    @Override
    public void truncate(long sizeBytes) {
        fileToChange().truncate(sizeBytes, device.callerUs());
    }

    @Override
    public void renameTo(Path newPath) {
        disk.rename(path, newPath);
        path = newPath;
    }

    @Override
    public void flush() {
        device.flush(path, fileToChange());
    }

    @Override
    public boolean isCached(int position, int sizeBytes) {
        return !device.isCold();
    }

    @Override
    public ByteBuffer map(int sizeBytes) {
        FileInode file = file();
        requireSize(file, sizeBytes);
        return file.map(sizeBytes);
    }

    @Override
    public long transferTo(long position, long sizeBytes, WritableByteChannel target) throws IOException {
        try {
            FileInode file = file();
            requireSize(file, position + 1);
            return target.write(file.view(position, Math.min(sizeBytes, file.usedBytes() - position)));
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void close() {
        closed = true;
    }

    private FileInode fileToChange() {
        FileInode file = file();
        device.countOperation();
        return file;
    }

    private FileInode file() {
        requireOpen();
        if (opened == null) opened = disk.file(path);
        return opened;
    }

    private void requireOpen() {
        disk.requireMounted();
        if (closed) throw MountedDisk.failure(path, new ClosedChannelException());
    }

    private void requireSize(FileInode file, long sizeBytes) {
        if (file.usedBytes() < sizeBytes) {
            throw MountedDisk.failure(path, new EOFException("the file has fewer than " + sizeBytes + " bytes"));
        }
    }
}
