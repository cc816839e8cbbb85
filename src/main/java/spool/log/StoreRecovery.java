package spool.log;

import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import spool.protocol.PartitionId;
import spool.runtime.Disk;
import spool.runtime.Parallel;

/**
 * Brings a directory's logs back, and removes what deleted topics and moved replicas left behind. It starts on the
 * commit loop.
 */
final class StoreRecovery {
    private static final int SCAN_BYTES = 256 * 1024;
    private static final int MAX_RUN = 64;

    private final StoreResources resources;
    private final LogStore.Options options;
    private final Disk disk;
    private final Path root;
    private final Map<PartitionId, LogSpec> wanted = new LinkedHashMap<>();
    private final Map<PartitionId, LogRecovery> recoveries = new LinkedHashMap<>();
    private final Deque<BatchScanner> idleScanners = new ArrayDeque<>();
    private final long wallMs;
    private final CheckpointFile checkpoints;
    private Map<PartitionId, LogCheckpoint> checkpointed;

    StoreRecovery(StoreResources resources, LogStore.Options options, CheckpointFile checkpoints, List<LogSpec> specs) {
        this.resources = resources;
        this.options = options;
        this.disk = resources.disk();
        this.root = options.directory().path();
        this.checkpoints = checkpoints;
        this.wallMs = resources.commitLoop().wallMs();
        for (LogSpec spec : specs) wanted.put(spec.id(), spec);
    }

    void run(Journal journal, Committer committer, Consumer<Map<PartitionId, Log>> onDone) {
        // The last process may have died between making a name here and flushing it.
        disk.flushDirectory(root);
        checkpointed = checkpoints.recover(journal.hasFiles());
        var byName = new HashMap<String, LogSpec>();
        for (LogSpec spec : wanted.values()) byName.put(spec.name().toString(), spec);

        onDiskThreads(disk.list(root), (name, scanner) -> claim(name, byName.get(name)), claimed -> {
            for (LogRecovery recovery : claimed) recoveries.put(recovery.spec().id(), recovery);
            replay(journal);
            onDiskThreads(
                    List.copyOf(recoveries.values()),
                    (recovery, scanner) -> finish(recovery, scanner, committer),
                    found -> {
                        save();
                        var logs = new LinkedHashMap<PartitionId, Log>();
                        for (Log log : found) logs.put(log.spec().id(), log);
                        onDone.accept(logs);
                    });
        });
    }

    /** Null for a directory that is no wanted log's. */
    private LogRecovery claim(String name, LogSpec spec) {
        var files = new LogFiles(disk, root.resolve(name));
        if (spec != null && isOwn(files, spec)) {
            List<String> names = disk.list(files.directory());
            // It was salvaged, or moved here by hand, or the checkpoint file was lost.
            boolean isRebuilt = names.contains(LogFiles.SALVAGED)
                    || (checkpoints.isClosed() && !checkpointed.containsKey(spec.id()));
            return new LogRecovery(
                    spec, files, isRebuilt ? LogCheckpoint.DEFAULT : checkpointOf(spec), names, isRebuilt, wallMs);
        }
        if (spec != null || isLeftOver(name, files)) files.deleteDirectory();
        return null;
    }

    private void replay(Journal journal) {
        for (LogSpec spec : wanted.values()) {
            if (checkpointed.containsKey(spec.id())) recoveryOf(spec);
        }
        var unwanted = new LinkedHashSet<>(checkpointed.keySet());
        journal.recover(checkpoints.journalGeneration(), entry -> {
            if (checkpoints.voids(entry)) return;
            LogSpec spec = wanted.get(entry.id());
            if (spec == null) {
                unwanted.add(entry.id());
            } else {
                recoveryOf(spec).restore(entry);
            }
        });
        unwanted.removeIf(wanted::containsKey);
        unwanted.forEach(id -> checkpoints.remove(id, journal.nextSequence()));
    }

    /** From here on the directory is in use, and a log with no checkpoint is one that has just been made. */
    private void save() {
        boolean hasNews = false;
        for (LogRecovery recovery : recoveries.values()) {
            recovery.toSave().ifPresent(checkpoints::put);
            hasNews |= recovery.toSave().isPresent();
        }
        if (checkpoints.isClosed() || hasNews || checkpoints.hasUnsavedRemovals()) {
            checkpoints.save(checkpoints.journalGeneration(), false);
        }
        recoveries.values().forEach(LogRecovery::onSaved);
    }

    /**
     * A directory with no readable topic id has never been flushed, unless a checkpoint or a clean stop says so.
     * Whichever topic it was made for, anything in it that was acknowledged is also in the journal.
     */
    private boolean isOwn(LogFiles files, LogSpec spec) {
        UUID topicId = spec.id().topicId();
        if (files.readTopicId().equals(Optional.of(topicId))) return true;
        boolean lostItsId = checkpoints.isClosed() && files.readTopicId().isEmpty() && files.holdsSegments();
        if (!lostItsId && !checkpointed.containsKey(spec.id())) return false;
        files.writeTopicId(topicId);
        return true;
    }

    private boolean isLeftOver(String name, LogFiles files) {
        return options.kind() == LogStore.Kind.PARTITIONS
                && !name.equals(LogStore.METADATA_PARTITION.toString())
                && files.isSpoolsOwn();
    }

    /** A log that has not been claimed has no directory. */
    private LogRecovery recoveryOf(LogSpec spec) {
        return recoveries.computeIfAbsent(spec.id(), id -> {
            var files = new LogFiles(disk, root.resolve(spec.name().toString()));
            return new LogRecovery(spec, files, checkpointOf(spec), null, false, wallMs);
        });
    }

    private LogCheckpoint checkpointOf(LogSpec spec) {
        return checkpointed.getOrDefault(spec.id(), LogCheckpoint.DEFAULT);
    }

    private Log finish(LogRecovery recovery, BatchScanner scanner, Committer committer) {
        try {
            Log log = recovery.finish(scanner, committer);
            recovery.tornTail()
                    .ifPresent(where -> resources
                            .logger()
                            .log(
                                    Level.WARNING,
                                    "Cut " + where
                                            + ", which are no whole batch and are not known to have been flushed"));
            return log;
        } catch (LogRecovery.Unsound e) {
            return recovery.abandon(e.getMessage(), committer);
        }
    }

    /**
     * Several at once, since each may wait for the device, and in runs, since a hand-over costs as much as a small log.
     * Nulls are left out of the results.
     */
    private <T, R> void onDiskThreads(List<T> items, BiFunction<T, BatchScanner, R> work, Consumer<List<R>> onDone) {
        int runLength = Math.max(1, Math.min(MAX_RUN, items.size() / (4 * options.backgroundFlushes())));
        var runs = new ArrayList<List<T>>();
        for (int from = 0; from < items.size(); from += runLength) {
            runs.add(items.subList(from, Math.min(items.size(), from + runLength)));
        }

        var results = new ArrayList<R>();
        Parallel.Job<List<T>> start = (run, next) -> {
            BatchScanner scanner =
                    idleScanners.isEmpty() ? new BatchScanner(ByteBuffer.allocate(SCAN_BYTES)) : idleScanners.pop();
            resources.diskThreads().execute(() -> {
                var done = new ArrayList<R>();
                for (T item : run) done.add(work.apply(item, scanner));
                done.removeIf(Objects::isNull);
                resources.commitLoop().execute(() -> {
                    results.addAll(done);
                    idleScanners.push(scanner);
                    next.run();
                });
            });
        };
        Parallel.forEach(runs, options.backgroundFlushes(), start, () -> onDone.accept(results));
    }
}
