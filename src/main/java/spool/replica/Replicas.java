package spool.replica;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.config.TopicConfig;
import spool.controller.ControllerClient;
import spool.log.Log;
import spool.log.LogCleaner;
import spool.log.LogSpec;
import spool.log.LogStore;
import spool.metadata.MetadataCache;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.TopicImage;
import spool.net.Connections;
import spool.protocol.BrokerHeartbeat;
import spool.protocol.PartitionId;
import spool.protocol.ReplicaReport;
import spool.protocol.TopicPartition;
import spool.protocol.Uuids;
import spool.runtime.Loop;
import spool.runtime.Parallel;

/**
 * Keeps this broker's replicas as the metadata says they should be. Any thread may look one up; the other methods run
 * on the quorum's reactor.
 */
public final class Replicas {
    private final BrokerConfig config;
    private final Loop loop;
    private final List<Worker> workers;
    private final LogStore store;
    private final Upkeep upkeep;
    private final MetadataCache metadata;
    private final ControllerClient controller;
    private final Connections connections;
    private final Logger logger;
    private final Map<String, LocalTopic> byName = new ConcurrentHashMap<>();
    private final Map<UUID, LocalTopic> byId = new ConcurrentHashMap<>();
    private LogStore.Recovered recovered = LogStore.Recovered.NOTHING;
    private final Set<UUID> doubtfulTopics = new LinkedHashSet<>();
    private Host host;
    private volatile MetadataImage latest;
    private BrokerConfig inForce;
    private boolean isStopping;

    public Replicas(
            BrokerConfig config,
            Loop loop,
            List<Worker> workers,
            LogStore store,
            LogCleaner cleaner,
            MetadataCache metadata,
            ControllerClient controller,
            Connections connections,
            Logger logger) {
        this.controller = controller;
        this.connections = connections;
        this.config = config;
        this.loop = loop;
        this.workers = workers;
        this.store = store;
        this.upkeep = new Upkeep(loop, cleaner, byId.values());
        this.metadata = metadata;
        this.logger = logger;
    }

    public LocalTopic topic(String name) {
        return byName.getOrDefault(name, LocalTopic.UNKNOWN_NAME);
    }

    /** By id if there is one: newer versions of requests have ids where older ones have names. */
    public LocalTopic topic(String name, UUID id) {
        return id.equals(Uuids.ZERO) ? topic(name) : byId.getOrDefault(id, LocalTopic.UNKNOWN_ID);
    }

    /** At least as new as what any replica has been told. */
    public MetadataImage image() {
        return latest;
    }

    /**
     * Recovers the logs, and from then on follows the metadata. The image must be up to date: other logs are deleted.
     */
    public void start(String clusterId, long brokerEpoch, Runnable onStarted) {
        MetadataImage image = metadata.image();
        latest = image;
        inForce = image.inForce(config);
        var identity = ReplicaReport.Request.DEFAULT
                .withClusterId(clusterId)
                .withBrokerId(config.nodeId())
                .withBrokerEpoch(brokerEpoch);
        host = new Host(
                config.nodeId(),
                () -> latest,
                new IsrProposals(loop, controller, () -> latest),
                new Fetchers(loop, connections, config, () -> latest, identity),
                config.get(BrokerSettings.REPLICA_LAG_TIME_MAX_MS),
                logger);
        var specs = new ArrayList<LogSpec>();
        for (TopicImage topic : image.topics()) {
            TopicConfig topicConfig = inForce.topicConfig(topic.settings());
            for (PartitionState state : topic.partitions()) {
                if (state.replicas().contains(config.nodeId())) {
                    specs.add(specOf(topic, state.partition(), topicConfig));
                }
            }
        }
        store.recover(
                specs,
                found -> loop.execute(() -> {
                    recovered = found;
                    for (TopicImage topic : image.topics()) update(topic, false);
                    recovered = LogStore.Recovered.NOTHING;
                    var perhapsChanged = new LinkedHashSet<>(byId.keySet());
                    for (TopicImage topic : metadata.image().topics()) perhapsChanged.add(topic.id());
                    onMetadata(metadata.image(), perhapsChanged);
                    metadata.listen(this::onMetadata);
                    upkeep.start(config);
                    onStarted.run();
                }));
    }

    /** Lets the appends that are under way finish, and leaves the logs with nothing to recover. */
    public void stop(Runnable onStopped) {
        isStopping = true;
        upkeep.stop();
        for (LocalTopic topic : byId.values()) onWorkers(topic, Replica::stopAppends);
        Parallel.forEach(
                workers,
                workers.size(),
                (worker, onDone) -> worker.loop().execute(() -> worker.loop().defer(() -> loop.execute(onDone))),
                () -> store.close(() -> loop.execute(onStopped)));
    }

    private void onMetadata(MetadataImage image, Set<UUID> changedTopics) {
        if (isStopping) return;
        boolean haveBrokersChanged = image.brokersById() != latest.brokersById();
        latest = image;
        // Deletions first, since a new topic may take a deleted one's name and so its directories.
        for (UUID id : changedTopics) {
            if (image.topic(id) == null) delete(id);
        }
        BrokerConfig before = inForce;
        inForce = image.inForce(before);
        if (inForce != before) {
            for (TopicImage topic : image.topics()) update(topic, true);
        } else {
            for (UUID id : changedTopics) {
                if (image.topic(id) != null) update(image.topic(id), false);
            }
        }
        if (haveBrokersChanged) byId.values().forEach(this::reviewIsrs);
    }

    /** A follower that has caught up may have been waiting only to be active. */
    private void reviewIsrs(LocalTopic topic) {
        for (PartitionState state : topic.image().partitions()) {
            Replica replica = topic.replica(state.partition());
            boolean isShort = state.leader() == config.nodeId()
                    && state.isr().size() < state.replicas().size();
            if (isShort && replica != null) replica.worker().loop().execute(replica::onChange);
        }
    }

    /** The logs that the controller has to know of: those that are damaged, and those that it needs to compare. */
    public List<BrokerHeartbeat.LogEnd> doubtfulLogs() {
        var ends = new ArrayList<BrokerHeartbeat.LogEnd>();
        for (UUID id : doubtfulTopics) {
            LocalTopic topic = byId.get(id);
            for (PartitionState state : topic.image().partitions()) {
                Replica replica = topic.replica(state.partition());
                if (topic.damaged().contains(state.partition())) {
                    ends.add(new BrokerHeartbeat.LogEnd(id, state.partition(), state.leaderEpoch(), -1, -1, -1));
                } else if (replica != null && awaitsComparison(state)) {
                    ReplicaView view = replica.view();
                    ends.add(new BrokerHeartbeat.LogEnd(
                            id,
                            state.partition(),
                            view.leaderEpoch(),
                            view.log().epochs().latest(),
                            view.log().endOffset(),
                            view.highWatermark()));
                }
            }
        }
        return ends;
    }

    private static boolean awaitsComparison(PartitionState state) {
        return state.leader() == TopicImage.NO_LEADER && state.elr().isEmpty();
    }

    private void delete(UUID id) {
        LocalTopic topic = byId.remove(id);
        if (topic == null) return;
        byName.remove(topic.image().name());
        doubtfulTopics.remove(id);
        onWorkers(topic, Replica::delete);
    }

    private void update(TopicImage topic, boolean hasNewDefaults) {
        LocalTopic old = byId.getOrDefault(topic.id(), LocalTopic.UNKNOWN_ID);
        boolean sameSettings =
                !hasNewDefaults && old.image() != null && old.image().settings() == topic.settings();
        TopicConfig topicConfig = sameSettings ? old.config() : inForce.topicConfig(topic.settings());
        var replicas = new Replica[topic.partitions().size()];
        var damaged = new HashSet<>(old.damaged());
        for (PartitionState state : topic.partitions()) {
            int partition = state.partition();
            if (!state.replicas().contains(config.nodeId()) || damaged.contains(partition)) continue;
            Replica replica = old.replica(partition);
            replicas[partition] = replica != null ? replica : open(specOf(topic, partition, topicConfig), state);
            if (replicas[partition] == null) damaged.add(partition);
            if (replica != null && (!sameSettings || old.image().partitions().get(partition) != state)) {
                replica.worker().loop().execute(() -> replica.update(state, topicConfig));
            }
        }
        if (damaged.isEmpty() && topic.partitions().stream().noneMatch(Replicas::awaitsComparison)) {
            doubtfulTopics.remove(topic.id());
        } else {
            doubtfulTopics.add(topic.id());
        }
        var local = new LocalTopic(topic, topicConfig, replicas, damaged);
        byId.put(topic.id(), local);
        byName.put(topic.name(), local);
    }

    /** Null if the log is damaged. */
    private Replica open(LogSpec spec, PartitionState state) {
        String damage = recovered.damaged().get(spec.id());
        if (damage != null) {
            logger.log(Level.ERROR, "Partition " + spec.name() + " is offline: " + damage);
            return null;
        }
        Log log = recovered.logs().get(spec.id());
        return new Replica(host, workerOf(spec.name()), log != null ? log : store.create(spec), state);
    }

    private LogSpec specOf(TopicImage topic, int partition, TopicConfig topicConfig) {
        var name = new TopicPartition(topic.name(), partition);
        return new LogSpec(
                new PartitionId(topic.id(), partition), name, workerOf(name).loop(), topicConfig);
    }

    /** By name, so that a directory has one owner even when its topic is deleted and made again. */
    public Worker workerOf(TopicPartition name) {
        return workers.get(Math.floorMod(name.hashCode(), workers.size()));
    }

    static void onWorkers(LocalTopic topic, Consumer<Replica> action) {
        for (Replica replica : topic.replicas()) replica.worker().loop().execute(() -> action.accept(replica));
    }
}
