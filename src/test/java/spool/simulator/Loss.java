package spool.simulator;

import java.util.random.RandomGenerator;

/** What a power cut does to whatever was not flushed. */
public enum Loss {
    LOSE_ALL,
    KEEP_ALL,
    /** Each sector, truncation and change of a name has its own luck. */
    RANDOM;

    boolean spares(RandomGenerator random) {
        return this == RANDOM ? random.nextBoolean() : this == KEEP_ALL;
    }

    /** The size of a file that had grown. */
    int sizeBetween(int durableBytes, int cachedBytes, RandomGenerator random) {
        if (this == RANDOM && random.nextBoolean()) return random.nextInt(durableBytes, cachedBytes + 1);
        return spares(random) ? cachedBytes : durableBytes;
    }
}
