package spool.log;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.protocol.PartitionId;
import spool.runtime.Loop;
import spool.runtime.Refusal;
import spool.runtime.World;

/** A broker's log directories, each with a store of its own. It belongs to one loop. */
public final class LogDirs {
    private final Loop loop;
    private final Logger logger;
    private final long stallLimitMs;
    private final Map<DataDirectory, LogStore> stores = new LinkedHashMap<>();
    private final MovePace pace;
    private long moveBytesPerSecond;
    private final Set<DataDirectory> stalled = new HashSet<>();

    public LogDirs(World world, Loop loop, List<DataDirectory> directories, BrokerConfig config) {
        this.loop = loop;
        this.logger = world.logger();
        this.pace = new MovePace(loop, () -> moveBytesPerSecond);
        this.stallLimitMs = config.get(BrokerSettings.LOG_DIR_STALL_TIMEOUT_MS);
        for (DataDirectory directory : directories) {
            // Threads of its own, or one stuck disk would soon have them all.
            Executor threads = world.startPool("dir" + stores.size(), config.get(BrokerSettings.BACKGROUND_THREADS));
            stores.put(
                    directory,
                    new LogStore(world, threads, LogStore.Options.of(LogStore.Kind.PARTITIONS, directory, config)));
        }
    }

    /** Any thread may ask. */
    public Set<DataDirectory> directories() {
        return Collections.unmodifiableSet(stores.keySet());
    }

    /** Comes first, once. It gives a log for every spec, from whichever directory has it. */
    public void recover(List<LogSpec> specs, Consumer<Map<PartitionId, Log>> onDone) {
        var found = new LinkedHashMap<PartitionId, Log>();
        BiConsumer<LogStore, Runnable> recover = (store, next) -> store.recover(
                specs,
                logs -> loop.execute(() -> {
                    logs.forEach((id, log) -> found.merge(id, log, LogDirs::keepOne));
                    next.run();
                }));
        forEachStore(recover, () -> {

            // What is not found may be in a directory that can't be read, and an empty log must not stand in for it.
            Optional<DataDirectory> failed = directories().stream()
                    .filter(directory -> directory.health().hasFailed())
                    .findFirst();
            for (LogSpec spec : specs) {
                found.computeIfAbsent(
                        spec.id(), id -> failed.isPresent() ? createIn(failed.get(), spec) : create(spec));
            }
            onDone.accept(found);
        });
    }

    /**
     * Two directories may know of one partition: it was moved by hand, a crash came in a {@link LogMove}, or its
     * replica left this broker and came back while one of them had failed.
     */
    private static Log keepOne(Log one, Log other) {
        Log kept = choose(one, other);
        Log spare = kept == one ? other : one;
        spare.spec().owner().execute(spare::delete);
        return kept;
    }

    private static Log choose(Log one, Log other) {
        Log later = one.addedInEpoch() > other.addedInEpoch() ? one : other;
        boolean areOfOneAge = one.addedInEpoch() == other.addedInEpoch();
        if (!areOfOneAge && later.isUsable()) return later;
        // A checkpoint with no files is only the trace of a log that has gone to the other directory.
        if (!one.files().exist() || !other.files().exist()) return one.files().exist() ? one : other;
        if (!areOfOneAge || areAlike(one, other)) return later;
        throw new Refusal("Partition " + one.name() + " is in both " + describe(one) + " and " + describe(other)
                + ": remove the older copy");
    }

    private static String describe(Log copy) {
        String extent =
                copy.isUsable() ? "up to offset " + copy.endOffset() + " of epoch " + copy.lastEpoch() : "damaged";
        return copy.directory().path() + " (" + extent + ")";
    }

    /** As a crash in a {@link LogMove} may leave them. */
    private static boolean areAlike(Log one, Log other) {
        return one.isUsable()
                && other.isUsable()
                && one.view().startOffset() == other.view().startOffset()
                && one.endOffset() == other.endOffset()
                && one.view().epochs().equals(other.view().epochs());
    }

    /** An empty log, in the directory with the fewest among those that work and have room. */
    public Log create(LogSpec spec) {
        Comparator<DataDirectory> byFitness = Comparator.<DataDirectory, Boolean>comparing(
                        directory -> directory.health().hasFailed())
                .thenComparing(directory ->
                        directory.health().isStalled() || directory.space().isFull())
                .thenComparing(directory ->
                        stores.get(directory).resources().logCount().get());
        return createIn(Collections.min(directories(), byFitness), spec);
    }

    private Log createIn(DataDirectory directory, LogSpec spec) {
        return stores.get(directory).create(spec);
    }

    /** Not yet started. Call it on the log's owner. */
    public LogMove newMove(Log log, DataDirectory target) {
        return new LogMove(log, stores.get(target).committer(), pace, stallLimitMs, logger);
    }

    public void reconfigure(BrokerConfig config) {
        moveBytesPerSecond = config.get(BrokerSettings.REPLICA_ALTER_LOG_DIRS_IO_MAX_BYTES_PER_SECOND);
    }

    /**
     * Whether any directory has failed or is stalled. Call it at intervals, since this is also how stalls are found.
     */
    public boolean checkForTrouble() {
        boolean hasFailure = false;
        for (DataDirectory directory : directories()) {
            if (directory.health().hasFailed()) {
                hasFailure = true;
                continue;
            }
            stores.get(directory).resources().stalls().check(loop, stallLimitMs);
            if (directory.health().isStalled() && stalled.add(directory)) {
                logger.log(
                        Level.ERROR,
                        directory.path() + " has not finished a flush for " + stallLimitMs
                                + " ms, and gives up its partitions until it does");
            } else if (!directory.health().isStalled() && stalled.remove(directory)) {
                logger.log(Level.INFO, directory.path() + " answers again");
            }
        }
        return hasFailure || !stalled.isEmpty();
    }

    /** As {@link LogStore#close}. */
    public void close(Runnable onDone) {
        forEachStore((store, next) -> store.close(() -> loop.execute(next)), onDone);
    }

    /** All at once. A directory that fails will never finish, so its failure counts as finishing. */
    private void forEachStore(BiConsumer<LogStore, Runnable> action, Runnable onDone) {
        var unfinished = new HashSet<>(directories());
        stores.forEach((directory, store) -> {
            Runnable finish = () -> {
                if (unfinished.remove(directory) && unfinished.isEmpty()) onDone.run();
            };
            directory.health().onFailure(cause -> loop.execute(finish));
            if (directory.health().hasFailed()) loop.execute(finish);
            action.accept(store, finish);
        });
    }
}
