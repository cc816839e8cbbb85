package spool.compress;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A kind of compression. The order is that of the numbers in a batch's attributes. */
public enum Codec {
    NONE,
    GZIP,
    SNAPPY,
    LZ4,
    ZSTD;

    private static final Codec[] BY_ID = values();

    public static Optional<Codec> withId(int id) {
        return id < BY_ID.length ? Optional.of(BY_ID[id]) : Optional.empty();
    }

    public static Optional<Codec> named(String name) {
        return Arrays.stream(BY_ID)
                .filter(codec -> codec.toString().equals(name))
                .findFirst();
    }

    public int id() {
        return ordinal();
    }

    /** The name that settings and tools use. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
