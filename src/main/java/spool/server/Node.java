package spool.server;

import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import spool.api.BrokerApis;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.config.TopicConfig;
import spool.controller.Controller;
import spool.controller.ControllerClient;
import spool.controller.ProducerIds;
import spool.log.DataDirectory;
import spool.log.Log;
import spool.log.LogSpec;
import spool.log.LogStore;
import spool.metadata.BrokerState;
import spool.metadata.MetadataCache;
import spool.protocol.BrokerHeartbeat;
import spool.protocol.PartitionId;
import spool.protocol.RegisterBroker;
import spool.protocol.Uuids;
import spool.raft.Quorum;
import spool.record.RecordBatch;
import spool.replica.Replicas;
import spool.replica.Worker;
import spool.runtime.Address;
import spool.runtime.Reactor;
import spool.runtime.Refusal;
import spool.runtime.World;

/** One running node. Its {@link World} owns its threads, ports and files, so close that after {@link #stop}. */
public final class Node {
    private static final UUID METADATA_TOPIC_ID = new UUID(0, 1);
    private static final long PATIENCE_MS = Long.MAX_VALUE;

    private final World world;
    private final BrokerConfig config;
    private final Runnable onReady;
    private final Ports ports;
    private final Reactor loop;
    private final Executor diskThreads;
    private final DataDirectory dataDirectory;
    private final DataDirectory metadataDirectory;
    private final LogStore metadataStore;
    private final MetadataCache metadata = new MetadataCache();
    private final List<Worker> workers;
    private final Replicas replicas;
    private Quorum quorum;
    private ControllerClient controllerClient;
    private Runnable onStopped;
    private boolean isReady;

    private Node(World world, BrokerConfig config, Runnable onReady) {
        if (config.controllers().size() > 1 || !config.isBroker() || !config.isController()) {
            throw new Refusal(
                    "Only a lone node is supported: it must be both broker and controller, and list no other voter");
        }
        if (config.logDirs().size() > 1) {
            throw new Refusal("log.dirs names " + config.logDirs().size() + " directories, but only one is supported");
        }
        this.world = world;
        this.config = config;
        this.onReady = onReady;
        RandomGenerator random = world.newRandom();
        Path dataPath = config.logDirs().get(0);
        dataDirectory = DataDirectory.open(world.disk(), dataPath, config.nodeId(), random);
        metadataDirectory = config.metadataLogDir().equals(dataPath)
                ? dataDirectory
                : DataDirectory.open(world.disk(), config.metadataLogDir(), config.nodeId(), random);
        ports = new Ports(world, config);
        loop = ports.quorumReactor();
        diskThreads = world.startPool("disk", config.get(BrokerSettings.BACKGROUND_THREADS));
        metadataStore = new LogStore(
                world, diskThreads, LogStore.Options.of(LogStore.Kind.METADATA, metadataDirectory, config));
        workers = Worker.start(
                world, Objects.requireNonNullElse(config.get(BrokerSettings.NUM_IO_THREADS), world.processors()));
        var store =
                new LogStore(world, diskThreads, LogStore.Options.of(LogStore.Kind.PARTITIONS, dataDirectory, config));
        replicas = new Replicas(config, loop, workers, store, metadata, world.logger());
    }

    /**
     * Claims the directories and ports, or throws a {@link Refusal}, and goes on in the background.
     *
     * @param onReady runs, on one of the node's threads, once it serves clients
     */
    public static Node start(World world, BrokerConfig config, Runnable onReady) {
        if (!config.unused().isEmpty()) {
            world.logger()
                    .log(Level.INFO, "These settings have no effect in Spool: " + String.join(", ", config.unused()));
        }
        var node = new Node(world, config, onReady);
        node.recoverMetadataLog();
        return node;
    }

    /** Where clients can connect, on the first of their listeners. */
    public Address address() {
        return ports.bound(config.listeners().interBrokerName());
    }

    /** Finishes the writes that are under way, and leaves nothing to recover. Any thread may call this, once. */
    public void stop(Runnable onDone) {
        loop.execute(() -> {
            onStopped = onDone;
            if (isReady) replicas.stop(() -> metadataStore.close(onStopped));
            else onStopped.run();
        });
    }

    private void recoverMetadataLog() {
        var spec = new LogSpec(
                new PartitionId(METADATA_TOPIC_ID, 0),
                LogStore.METADATA_PARTITION,
                loop,
                new TopicConfig(Map.of(), Map.of()));
        metadataStore.recover(List.of(spec), found -> {
            if (!found.damaged().isEmpty()) {
                throw new Refusal(
                        "The metadata log is damaged: " + found.damaged().get(spec.id()));
            }
            Log log = found.logs().containsKey(spec.id()) ? found.logs().get(spec.id()) : metadataStore.create(spec);
            loop.execute(() -> startQuorum(log));
        });
    }

    private void startQuorum(Log log) {
        quorum = new Quorum(world, loop, diskThreads, metadataDirectory, config.nodeId(), log);
        var controller = new Controller(quorum, metadata, config, world.newRandom());
        controllerClient = new ControllerClient(loop, controller);
        quorum.start(new Quorum.Listener() {
            @Override
            public void onCommitted(List<RecordBatch> batches) {
                metadata.replay(batches);
            }

            @Override
            public void onLeading() {
                controller.activate();
                diskThreads.execute(() -> {
                    dataDirectory.bindTo(quorum.clusterId());
                    loop.execute(() -> register());
                });
            }
        });
    }

    private void register() {
        var endpoints = new ArrayList<RegisterBroker.Endpoint>();
        ports.advertised()
                .forEach((name, address) ->
                        endpoints.add(new RegisterBroker.Endpoint(name, address.host(), address.port())));
        var request = new RegisterBroker.Request(
                config.nodeId(),
                Uuids.random(world.newRandom()),
                dataDirectory.id(),
                endpoints,
                config.get(BrokerSettings.BROKER_RACK));
        controllerClient.send(
                RegisterBroker.API,
                request,
                PATIENCE_MS,
                registered -> replicas.start(() -> unfence(registered.brokerEpoch())),
                this::register);
    }

    private void unfence(long brokerEpoch) {
        var request = new BrokerHeartbeat.Request(config.nodeId(), brokerEpoch, BrokerState.ACTIVE.ordinal());
        controllerClient.send(
                BrokerHeartbeat.API, request, PATIENCE_MS, response -> serve(), () -> unfence(brokerEpoch));
    }

    private void serve() {
        var producerIds = new ProducerIds(loop, controllerClient, config.nodeId());
        ports.serveClients(new BrokerApis(
                        world, config, quorum.clusterId(), workers, metadata, replicas, controllerClient, producerIds)
                .dispatcher());
        isReady = true;
        world.logger()
                .log(
                        Level.INFO,
                        "Node " + config.nodeId() + " of cluster " + quorum.clusterId() + " is ready on " + address()
                                + ", with " + metadata.image().partitionCount() + " partition(s) in "
                                + dataDirectory.path());
        onReady.run();
    }
}
