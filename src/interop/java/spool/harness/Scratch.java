package spool.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Temporary directories, all inside one that is removed when the JVM exits. */
public final class Scratch {
    private static final Path ROOT = Io.unchecked(() -> Files.createTempDirectory("spool-"));

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            Child.killAll(); // A live broker would go on making files.
            delete(ROOT);
        }));
    }

    private Scratch() {}

    public static Path newDirectory(String prefix) {
        return Io.unchecked(() -> Files.createTempDirectory(ROOT, prefix + "-"));
    }

    /** Removes a tree, if it is there, without following links. */
    public static void delete(Path path) {
        File[] entries = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
        if (entries != null) Arrays.stream(entries).map(File::toPath).forEach(Scratch::delete);
        Io.unchecked(() -> Files.deleteIfExists(path));
    }
}
