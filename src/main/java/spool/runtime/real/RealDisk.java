package spool.runtime.real;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/** The machine's file system. */
public final class RealDisk implements Disk, AutoCloseable {
    /** Closing any channel on a file drops the whole process's lock on it, so a second claim must not open one. */
    private static final Set<Path> LOCKED_IN_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final OpenFiles openFiles = new OpenFiles(OpenFiles::halfOfProcessLimit);
    private final Map<Path, FileChannel> locks = new ConcurrentHashMap<>();

    @Override
    public DiskFile open(Path path) {
        return new RealFile(path, openFiles);
    }

    /** For a file that this process may have no right to write. */
    public DiskFile openReadOnly(Path path) {
        return new RealFile(path, openFiles, EnumSet.of(StandardOpenOption.READ));
    }

    /** A settings file may be read-only, or a pipe. */
    @Override
    public byte[] readAll(Path path) {
        try {
            return Files.readAllBytes(path);
        } catch (IOException e) {
            throw new UncheckedIOException(path + ": " + e, e);
        }
    }

    @Override
    public DiskFile create(Path path) {
        var file = new RealFile(path, openFiles);
        file.createEmpty();
        return file;
    }

    @Override
    public boolean exists(Path path) {
        return Files.exists(path);
    }

    @Override
    public boolean isDirectory(Path path) {
        return Files.isDirectory(path);
    }

    @Override
    public List<String> list(Path directory) {
        var names = new ArrayList<String>();
        try (var entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) names.add(entry.getFileName().toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Collections.sort(names);
        return names;
    }

    @Override
    public void createDirectory(Path directory) {
        try {
            Files.createDirectory(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void rename(Path from, Path to) {
        try {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void delete(Path path) {
        try {
            PageCache.delete(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void flushDirectory(Path directory) {
        try (var channel = FileChannel.open(directory, StandardOpenOption.READ)) {
            channel.force(true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean tryLock(Path path) {
        try {
            Path real = path.getParent().toRealPath().resolve(path.getFileName());
            if (!LOCKED_IN_THIS_PROCESS.add(real)) return false;
            boolean locked = false;
            try {
                var channel = FileChannel.open(real, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                locks.put(real, channel);
                locked = channel.tryLock() != null;
                return locked;
            } finally {
                if (!locked) unlock(real);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void unlock(Path real) {
        FileChannel channel = locks.remove(real);
        if (channel != null) Channels.closeQuietly(channel);
        LOCKED_IN_THIS_PROCESS.remove(real);
    }

    @Override
    public long totalBytes(Path directory) {
        return directory.toFile().getTotalSpace();
    }

    @Override
    public long usableBytes(Path directory) {
        return directory.toFile().getUsableSpace();
    }

    @Override
    public void close() {
        openFiles.closeAll();
        locks.keySet().forEach(this::unlock);
    }
}
