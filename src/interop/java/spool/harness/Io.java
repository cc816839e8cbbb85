package spool.harness;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Lets callers, who can do nothing about a failed temporary file or fork, leave {@link IOException} undeclared. */
public final class Io {
    private Io() {}

    /** Work that may throw. */
    public interface Call<T> {
        T call() throws IOException;
    }

    public static <T> T unchecked(Call<T> call) {
        try {
            return call.call();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
