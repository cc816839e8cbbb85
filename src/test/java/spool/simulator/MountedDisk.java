package spool.simulator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/** One process's access to a disk: paths, and the errors that Linux gives for them. */
final class MountedDisk implements Disk {
    private final SimulatedDisk device;
    private boolean mounted = true;

    MountedDisk(SimulatedDisk device) {
        this.device = device;
    }

    static UncheckedIOException failure(Path path, IOException cause) {
        return new UncheckedIOException(path + ": " + cause, cause);
    }

    @Override
    public DiskFile open(Path path) {
        return new SimulatedFile(this, device, path, null);
    }

    @Override
    public DiskFile create(Path path) {
        beginOperation();
        FileInode file = findOrCreate(path);
        file.truncate(0, device.callerUs());
        return new SimulatedFile(this, device, path, file);
    }

    private FileInode findOrCreate(Path path) {
        if (!exists(path)) parent(path).link(name(path), new FileInode(), device.callerUs());
        return file(path);
    }

    @Override
    public boolean exists(Path path) {
        return find(path) != null;
    }

    @Override
    public boolean isDirectory(Path path) {
        return find(path) instanceof DirectoryInode;
    }

    @Override
    public List<String> list(Path directory) {
        return directory(directory).names();
    }

    @Override
    public void createDirectory(Path directory) {
        beginOperation();
        if (exists(directory)) throw failure(directory, new FileAlreadyExistsException(directory.toString()));
        parent(directory).link(name(directory), new DirectoryInode(), device.callerUs());
    }

    @Override
    public void rename(Path from, Path to) {
        beginOperation();
        Inode moved = existing(from);
        Inode replaced = find(to);
        if (moved == replaced) return;
        if (replaced != null && replaced.getClass() != moved.getClass()) {
            throw failure(to, new IOException("a file and a directory can't replace one another"));
        }
        requireRemovable(to, replaced);
        DirectoryInode source = parent(from);
        DirectoryInode target = parent(to);
        if (source == target) {
            source.rename(name(from), name(to), device.callerUs());
        } else {
            moveBetween(source, name(from), target, name(to));
        }
        device.namesChanged();
    }

    /** Both halves must share one fate, so both directories become durable at the same instant. */
    private void moveBetween(DirectoryInode source, String from, DirectoryInode target, String to) {
        long atUs = source.unflushed().flush(target.unflushed().flush(device.callerUs(), 0), 0);
        target.link(to, source.get(from), atUs);
        source.unlink(from, atUs);
        target.unflushed().flush(atUs, 0);
        source.unflushed().flush(atUs, 0);
    }

    @Override
    public void delete(Path path) {
        beginOperation();
        requireRemovable(path, existing(path));
        parent(path).unlink(name(path), device.callerUs());
        device.namesChanged();
    }

    private static void requireRemovable(Path path, Inode inode) {
        if (inode instanceof DirectoryInode directory && !directory.names().isEmpty()) {
            throw failure(path, new DirectoryNotEmptyException(path.toString()));
        }
    }

    @Override
    public void flushDirectory(Path directory) {
        beginOperation();
        device.flush(directory, directory(directory));
    }

    @Override
    public boolean tryLock(Path path) {
        if (!exists(path)) beginOperation();
        return findOrCreate(path).tryLock(this);
    }

    @Override
    public long totalBytes(Path directory) {
        return device.totalBytes();
    }

    @Override
    public long usableBytes(Path directory) {
        return exists(directory) ? device.usableBytes() : 0;
    }

    void unmount() {
        mounted = false;
    }

    boolean isMounted() {
        return mounted;
    }

    void requireMounted() {
        if (!mounted) throw new ProcessEnded();
    }

    private void beginOperation() {
        requireMounted();
        device.countOperation();
    }

    FileInode file(Path path) {
        if (existing(path) instanceof FileInode file) return file;
        throw failure(path, new IOException("Is a directory"));
    }

    private DirectoryInode directory(Path path) {
        if (existing(path) instanceof DirectoryInode directory) return directory;
        throw failure(path, new NotDirectoryException(path.toString()));
    }

    private DirectoryInode parent(Path path) {
        return path.getParent() == null ? device.root() : directory(path.getParent());
    }

    private static String name(Path path) {
        return path.getFileName().toString();
    }

    private Inode existing(Path path) {
        Inode inode = find(path);
        if (inode == null) throw failure(path, new NoSuchFileException(path.toString()));
        return inode;
    }

    /** Null if nothing is there. The working directory is the root. */
    private Inode find(Path path) {
        requireMounted();
        Inode inode = device.root();
        for (Path name : path.normalize()) {
            inode = inode instanceof DirectoryInode directory ? directory.get(name.toString()) : null;
        }
        return inode;
    }
}
