package spool.client;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;

/** Chooses among one topic's partitions. */
public final class Partitioner {
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;

    private int sticky;
    private long stickyBytes;

    Partitioner(RandomGenerator random) {
        sticky = random.nextInt(Integer.MAX_VALUE);
    }

    /** The partition that Kafka's producer gives this key, so that the two can share a topic. */
    public static int forKey(byte[] key, int partitionCount) {
        return (murmur2(key) & Integer.MAX_VALUE) % partitionCount;
    }

    /** Records without a key stay with one partition for a batch's worth, which makes fewer and fuller batches. */
    int withoutKey(long recordBytes, int batchBytes, int partitionCount, IntPredicate hasLeader) {
        if (stickyBytes == 0 || stickyBytes + recordBytes > batchBytes) {
            stickyBytes = 0;
            int tries = 0;
            do {
                sticky = (sticky + 1) % partitionCount;
            } while (!hasLeader.test(sticky) && ++tries <= partitionCount);
        }
        stickyBytes += recordBytes;
        return sticky % partitionCount;
    }

    private static int murmur2(byte[] key) {
        var words = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
        int hash = SEED ^ key.length;
        while (words.remaining() >= Integer.BYTES) {
            int word = words.getInt() * MULTIPLIER;
            hash = hash * MULTIPLIER ^ (word ^ word >>> 24) * MULTIPLIER;
        }
        if (words.hasRemaining()) {
            for (int shift = 0; words.hasRemaining(); shift += Byte.SIZE) hash ^= (words.get() & 0xff) << shift;
            hash *= MULTIPLIER;
        }
        hash = (hash ^ hash >>> 13) * MULTIPLIER;
        return hash ^ hash >>> 15;
    }
}
