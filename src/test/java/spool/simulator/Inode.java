package spool.simulator;

import java.util.random.RandomGenerator;

/** A file or a directory, apart from its name. Each has a cached state, which programs see, and a durable one. */
sealed interface Inode permits FileInode, DirectoryInode {
    Unflushed<?> unflushed();

    long usedBytes();

    /** Here, and in everything below. */
    default void finishFlushesBy(long atUs) {
        unflushed().finishFlushesBy(atUs);
    }

    /** Decides what reached the device, which is then the cached state too. */
    void losePower(long cutUs, Loss loss, RandomGenerator random);
}
