package spool.log;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.protocol.PartitionId;
import spool.protocol.TopicPartition;
import spool.runtime.World;

/** The logs of one directory, and the journal and checkpoint file that they share. Any thread may call it. */
public final class LogStore {
    public static final TopicPartition METADATA_PARTITION = new TopicPartition("__cluster_metadata", 0);

    /** The metadata log and the partitions may share a directory, so each kind of store has its own file names. */
    public enum Kind {
        METADATA,
        PARTITIONS;

        String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** What the names of the journal's two files begin with. */
        Path journalIn(Path directory) {
            return directory.resolve(label() + ".journal");
        }

        Path checkpointIn(Path directory) {
            return directory.resolve(label() + ".checkpoint");
        }
    }

    /**
     * @param maxJournaledBytes the most that one log copies to the journal in a round
     * @param backgroundFlushes how many disk threads a checkpoint may occupy
     */
    public record Options(
            Kind kind,
            DataDirectory directory,
            int maxJournaledBytes,
            long checkpointBytes,
            long checkpointIntervalMs,
            int backgroundFlushes,
            long producerExpiryMs) {
        public static Options of(Kind kind, DataDirectory directory, BrokerConfig config) {
            return new Options(
                    kind,
                    directory,
                    kind == Kind.METADATA ? 0 : config.get(BrokerSettings.LOG_JOURNAL_MAX_APPEND_BYTES),
                    config.get(BrokerSettings.LOG_CHECKPOINT_BYTES),
                    config.get(BrokerSettings.LOG_CHECKPOINT_INTERVAL_MS),
                    Math.max(1, config.get(BrokerSettings.BACKGROUND_THREADS) / 2),
                    config.get(BrokerSettings.PRODUCER_ID_EXPIRATION_MS));
        }
    }

    private final StoreResources resources;
    private final Options options;
    private final Journal journal;
    private final CheckpointFile checkpoints;
    private final Checkpointer checkpointer;
    private final Committer committer;

    public LogStore(World world, Executor diskThreads, Options options) {
        Path root = options.directory().path();
        this.options = options;
        this.resources = StoreResources.of(world, diskThreads, options);
        this.journal = new Journal(
                resources.disk(),
                options.kind().journalIn(root),
                options.directory().id().getLeastSignificantBits());
        this.checkpoints = new CheckpointFile(resources.disk(), options.kind().checkpointIn(root));
        this.checkpointer = new Checkpointer(resources, options, journal, checkpoints);
        this.committer = new Committer(resources, journal, checkpointer, options.maxJournaledBytes());
        if (options.kind() == Kind.PARTITIONS) {
            options.directory().space().whenFull(() -> resources.commitLoop().execute(checkpointer::freeJournal));
        }
    }

    /**
     * Comes first, once. Any other partition's directory is taken to be a deleted topic's, and removed.
     *
     * @param onDone called on the commit loop, with the logs that this directory knows of, damaged or not
     */
    public void recover(List<LogSpec> specs, Consumer<Map<PartitionId, Log>> onDone) {
        resources
                .commitLoop()
                .execute(() -> new StoreRecovery(resources, options, checkpoints, specs)
                        .run(journal, committer, recovered -> {
                            var unsaved = new ArrayList<CommitState>();
                            for (Log log : recovered.values()) {
                                if (log.view().appendedBytes() > 0) {
                                    unsaved.add(log.home().state());
                                }
                            }
                            checkpointer.onRecovered(unsaved);
                            onDone.accept(recovered);
                        }));
    }

    /** An empty log. It has no files, and costs next to nothing, until its first append. */
    public Log create(LogSpec spec) {
        var files = new LogFiles(
                resources.disk(), options.directory().path().resolve(spec.name().toString()));
        return emptyLog(spec, files, committer);
    }

    /**
     * Leaves nothing for the next start to recover. Every owner must have finished the turn of its last append.
     *
     * @param onDone called on the commit loop
     */
    public void close(Runnable onDone) {
        resources.commitLoop().execute(() -> checkpointer.close(onDone));
    }

    static Log emptyLog(LogSpec spec, LogFiles files, Committer committer) {
        var contents = new LogContents(spec.id(), LogCheckpoint.DEFAULT, List.of());
        return new Log(spec, new LogFlusher(files, LogCheckpoint.DEFAULT), contents, committer, 0);
    }

    StoreResources resources() {
        return resources;
    }

    Committer committer() {
        return committer;
    }
}
