package spool.runtime;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * A file system, as a power cut sees it: a file's bytes last only once the file is {@linkplain DiskFile#flush flushed},
 * and its name only once its directory is. Any thread may call it. Failures are {@link UncheckedIOException}s.
 */
public interface Disk {
    /** A handle on a file that exists. It costs nothing until it is used. */
    DiskFile open(Path path);

    /** Makes an empty file, or empties the one that is there. */
    DiskFile create(Path path);

    boolean exists(Path path);

    boolean isDirectory(Path path);

    /** The names in a directory, sorted. */
    List<String> list(Path directory);

    /** Makes one directory, whose parent exists. */
    void createDirectory(Path directory);

    /** Renames in one step, replacing a file of that name. Close handles on either name first. */
    void rename(Path from, Path to);

    /** Removes a file or an empty directory. */
    void delete(Path path);

    /** Makes the creations, renames and deletions in a directory durable. */
    void flushDirectory(Path directory);

    /** Takes a lock, creating its file, and holds it until the world ends. False if another has it. */
    boolean tryLock(Path path);

    long usableBytes(Path directory);

    /** The size of the file system that holds a directory. */
    long totalBytes(Path directory);

    default byte[] readAll(Path path) {
        try (DiskFile file = open(path)) {
            var bytes = ByteBuffer.allocate(Math.toIntExact(file.size()));
            file.read(bytes, 0);
            return bytes.array();
        }
    }

    /** Writes a whole file, with no flush. */
    default void writeAll(Path path, byte[] contents) {
        try (DiskFile file = create(path)) {
            file.write(0, ByteBuffer.wrap(contents));
        }
    }

    /** Writes a whole file durably. A power cut leaves the old contents or the new, never a mixture. */
    default void replace(Path path, byte[] contents) {
        Path temporary = path.resolveSibling(path.getFileName() + ".tmp");
        try (DiskFile file = create(temporary)) {
            file.write(0, ByteBuffer.wrap(contents));
            file.flush();
        }
        rename(temporary, path);
        flushDirectory(path.getParent());
    }

    /** Makes a directory, given by its absolute path, and its missing parents, durably. */
    default void createDirectories(Path directory) {
        if (exists(directory)) return;
        createDirectories(directory.getParent());
        createDirectory(directory);
        flushDirectory(directory.getParent());
    }

    /** Removes a directory that holds only files. */
    default void deleteDirectory(Path directory) {
        for (String name : list(directory)) delete(directory.resolve(name));
        delete(directory);
    }
}
