package spool.protocol;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.UUID;
import java.util.random.RandomGenerator;

/** Ids of clusters, topics and directories, which Kafka prints as 22 characters of URL-safe Base64. */
public final class Uuids {
    /** Stands for "no id". */
    public static final UUID ZERO = new UUID(0, 0);

    private static final int SIZE_BYTES = 16;

    private Uuids() {}

    /** Never one of the low ids that Kafka reserves, nor one that would look like a flag on a command line. */
    public static UUID random(RandomGenerator random) {
        while (true) {
            var id = new UUID(random.nextLong(), random.nextLong());
            if (id.getMostSignificantBits() != 0 && !format(id).startsWith("-")) return id;
        }
    }

    public static String format(UUID id) {
        var bytes = ByteBuffer.allocate(SIZE_BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits());
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }

    /** Throws {@link IllegalArgumentException} if the text is no id. */
    public static UUID parse(String text) {
        var bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
        if (bytes.remaining() != SIZE_BYTES) throw new IllegalArgumentException("'" + text + "' is not a 16-byte id");
        return new UUID(bytes.getLong(), bytes.getLong());
    }
}
