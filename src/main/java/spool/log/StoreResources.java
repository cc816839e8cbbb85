package spool.log;

import java.lang.System.Logger;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import spool.protocol.PartitionId;
import spool.protocol.Uuids;
import spool.runtime.Disk;
import spool.runtime.GuardedDisk;
import spool.runtime.Loop;
import spool.runtime.World;

/**
 * What the parts of one {@link LogStore} share. The disk and threads of a store of partitions stop when their directory
 * fails.
 *
 * @param logCount how many logs live here
 */
record StoreResources(
        Disk disk,
        Loop commitLoop,
        Executor diskThreads,
        Executor readThreads,
        DataDirectory directory,
        StallWatch stalls,
        FlushTimer flushTimer,
        TailBuffers tailBuffers,
        AtomicInteger logCount,
        AtomicLong scratchCount,
        Logger logger) {
    /** Apart from those that flush, so that no number of consumers with old offsets can take a commit's thread. */
    private static final int READ_THREADS = 4;

    static StoreResources of(World world, Executor diskThreads, LogStore.Options options) {
        DataDirectory directory = options.directory();
        DirectoryHealth health = directory.health();
        // A node can't go on without its metadata log, so a failure of that is left to stop it.
        boolean isGuarded = options.kind() == LogStore.Kind.PARTITIONS;
        Loop bareLoop = world.startLoop(options.kind().label() + "-committer");
        Loop loop = isGuarded ? health.guard(bareLoop) : bareLoop;
        return new StoreResources(
                isGuarded ? new GuardedDisk(directory.disk(), health) : directory.disk(),
                loop,
                isGuarded ? health.guard(diskThreads) : diskThreads,
                isGuarded ? world.startPool("reader", READ_THREADS) : diskThreads,
                directory,
                new StallWatch(directory, loop),
                new FlushTimer(world, directory.flushTimes(options.kind())),
                new TailBuffers(directory.space(), options.maxJournaledBytes()),
                new AtomicInteger(),
                new AtomicLong(),
                world.logger());
    }

    /** A new name, for files that recovery is to remove. */
    Path scratchDirectory(PartitionId id) {
        String name = Uuids.format(id.topicId()) + "-" + id.partition() + "-" + scratchCount.incrementAndGet();
        return directory.path().resolve(name + LogFiles.DELETED);
    }
}
