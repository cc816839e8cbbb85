package spool.scenario;

import java.nio.file.Path;
import java.util.Map;
import spool.config.BrokerConfig;
import spool.metadata.MetadataImage;
import spool.protocol.TopicPartition;
import spool.raft.Quorum;
import spool.raft.QuorumRecord.Voter;
import spool.replica.Replica;
import spool.replica.Replicas;
import spool.server.Node;
import spool.simulator.Machine;
import spool.simulator.SimulatedDisk;
import spool.simulator.SimulatedWorld;
import spool.simulator.Simulation;

/** One node, through all of its lives. */
public final class SimulatedNode {
    static final int CLIENT_PORT = 9092;
    static final int CONTROLLER_PORT = 9093;

    private final Simulation simulation;
    private final int id;
    private final Topology.Roles roles;
    private final Machine machine;
    private final Map<String, String> settings;
    private Node node;
    private boolean isReady;
    private boolean isStopping;
    private RuntimeException failure;

    SimulatedNode(Machine machine, Simulation simulation, int id, Topology.Roles roles, Map<String, String> settings) {
        this.simulation = simulation;
        this.id = id;
        this.roles = roles;
        this.machine = machine;
        this.settings = settings;
    }

    /** Returns at once. The node is ready some time later, unless the power fails first. */
    public void start() {
        isReady = false;
        isStopping = false;
        node = null;
        failure = null;
        SimulatedWorld world = machine.boot();
        world.run(() -> node = Node.start(world, new BrokerConfig(settings), () -> isReady = true));
    }

    /** As on SIGTERM. The process ends some time later. */
    public void stop() {
        if (!isUp() || isStopping) return;
        simulation.story().tell(machine.name(), "* is told to stop");
        Node stopping = node;
        isStopping = true;
        stopping.stop(() -> simulation.after(0, () -> {
            if (node == stopping && machine.isRunning()) machine.kill();
        }));
    }

    /** From now on the node may stop itself, as it does when its disk fails. Otherwise that fails the test. */
    public void mayFail() {
        machine.onFailure(cause -> failure = cause);
    }

    /** Why the node stopped itself in this life, or null. */
    public RuntimeException failure() {
        return failure;
    }

    public boolean isReady() {
        return isReady && !isStopping && machine.isRunning();
    }

    private boolean isUp() {
        return node != null && machine.isRunning();
    }

    public boolean isBroker() {
        return roles != Topology.Roles.CONTROLLER;
    }

    public boolean isController() {
        return roles != Topology.Roles.BROKER;
    }

    /** Empty while the node is down. */
    public MetadataImage image() {
        return isUp() ? node.image() : MetadataImage.EMPTY;
    }

    /** Null while the node is down or recovering, like the two that follow. */
    public Quorum quorum() {
        return isUp() ? node.quorum() : null;
    }

    public Replicas replicas() {
        return isUp() ? node.replicas() : null;
    }

    public Replica replica(TopicPartition partition) {
        return replicas() == null ? null : replicas().topic(partition.topic()).replica(partition.partition());
    }

    /** Whether this is the voter, with the disk that it has now. */
    public boolean is(Voter voter) {
        return quorum() != null && quorum().isSelf(voter);
    }

    public int id() {
        return id;
    }

    public Machine machine() {
        return machine;
    }

    public SimulatedDisk disk() {
        return machine.disk();
    }

    /** Changes take effect at the next start. */
    public Map<String, String> settings() {
        return settings;
    }

    public Path file(String name) {
        return Path.of(settings.get("log.dirs"), name);
    }

    @Override
    public String toString() {
        return machine.name();
    }
}
