package spool.interop.codecs;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.runtime.Invariants.check;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.compress.DecompressionException;
import spool.record.Buffers;

/**
 * Damaged input is refused with the one declared exception, or else decodes to just what Kafka's Java consumer makes of
 * it. So nothing that is stored can stop a consumer, and no byte of a result comes from an earlier call.
 * {@code make codec-mutations} runs a million for each codec.
 */
class CodecMutationTest {
    private static final int MUTATIONS = Integer.getInteger("spool.mutations", 10_000);
    private static final long SEED = Long.getLong("spool.seed", 1);
    private static final int MUTATIONS_PER_ORIGINAL = 100;
    private static final int LIMIT_BYTES = 256 * 1024;

    /** The buffers' growth up to the limit, and the tables. */
    private static final long MOST_ALLOCATED_BYTES = 2 << 20;

    private static final int[] EDGE_BYTES = {0, 1, 0x0f, 0x7f, 0x80, 0xf0, 0xfc, 0xff};
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Random random = new Random(SEED);
    private long mostAllocatedBytes;

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "SNAPPY", "LZ4", "ZSTD"})
    void damagedInputIsRefusedOrReadAsAConsumerWouldReadIt(Codec codec) {
        Compression compression = null;
        byte[] original = null;
        int accepted = 0;
        for (int i = 0; i < MUTATIONS; i++) {
            if (i % MUTATIONS_PER_ORIGINAL == 0) {
                // A new one has buffers that must grow. One that is kept has buffers full of other data.
                if (compression == null || random.nextInt(4) == 0) compression = new Compression();
                original = original(codec, compression);
            }
            byte[] damaged = mutate(original);
            try {
                if (check(codec, compression, ByteBuffer.wrap(damaged))) accepted++;
            } catch (IOException | RuntimeException | AssertionError e) {
                throw new AssertionError(
                        "mutation " + i + " of seed " + SEED + ": "
                                + HexFormat.of().formatHex(damaged),
                        e);
            }
        }
        System.out.printf(
                "%s: %,d mutations, %,d decoded, %,d refused; at most %,d bytes allocated for one%n",
                codec, MUTATIONS, accepted, MUTATIONS - accepted, mostAllocatedBytes);
        assertThat(accepted).as("both outcomes are exercised").isBetween(MUTATIONS / 200, MUTATIONS * 9 / 10);
    }

    private boolean check(Codec codec, Compression compression, ByteBuffer damaged) throws IOException {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        ByteBuffer ours;
        try {
            ours = compression.decompress(codec, damaged, LIMIT_BYTES);
        } catch (DecompressionException e) {
            ours = null;
        }
        mostAllocatedBytes = Math.max(mostAllocatedBytes, THREADS.getCurrentThreadAllocatedBytes() - before);
        assertThat(mostAllocatedBytes).isLessThan(MOST_ALLOCATED_BYTES);
        if (ours == null) return false;
        assertThat(ours.remaining()).isLessThanOrEqualTo(LIMIT_BYTES);
        assertThat(ours.mismatch(ByteBuffer.wrap(Reference.decode(codec, damaged))))
                .isEqualTo(-1);
        return true;
    }

    /** Mostly small, so that the damage often hits a header or a table. */
    private byte[] original(Codec codec, Compression compression) {
        Sample sample = Sample.values()[random.nextInt(Sample.values().length)];
        byte[] plain = sample.make(random.nextInt(random.nextInt(50) == 0 ? 150_000 : 3000), random);
        if (random.nextInt(4) > 0) return Reference.encodeAnyhow(codec, plain, random);
        return Buffers.toArray(compression.compress(codec, ByteBuffer.wrap(plain)));
    }

    private byte[] mutate(byte[] original) {
        byte[] bytes = original;
        while (Arrays.equals(bytes, original) || (bytes.length > 0 && random.nextInt(3) == 0)) {
            bytes = mutateOnce(bytes.clone());
        }
        return bytes;
    }

    private byte[] mutateOnce(byte[] bytes) {
        int at = random.nextInt(random.nextInt(3) == 0 ? Math.min(48, bytes.length) : bytes.length);
        int length = 1 + random.nextInt(Math.min(12, bytes.length - at));
        switch (random.nextInt(12)) {
            case 0 -> {
                return Arrays.copyOf(bytes, at);
            }
            case 1 -> {
                return splice(bytes, at, at + length);
            }
            case 2 -> {
                return splice(bytes, at + length, at);
            }
            case 3 -> Arrays.fill(bytes, at, at + length, (byte) EDGE_BYTES[random.nextInt(EDGE_BYTES.length)]);
            case 4 -> System.arraycopy(bytes, random.nextInt(bytes.length - length + 1), bytes, at, length);
            case 5, 6 -> bytes[at] = (byte) random.nextInt();
            case 7, 8 -> bytes[at] += (byte) (random.nextBoolean() ? 1 : -1);
            default -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        }
        return bytes;
    }

    /** Drops the bytes between the two points, or repeats them if the second comes first. */
    private static byte[] splice(byte[] bytes, int headEnd, int tailStart) {
        return ByteBuffer.allocate(headEnd + bytes.length - tailStart)
                .put(bytes, 0, headEnd)
                .put(bytes, tailStart, bytes.length - tailStart)
                .array();
    }
}
