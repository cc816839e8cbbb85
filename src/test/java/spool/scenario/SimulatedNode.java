package spool.scenario;

import java.nio.file.Path;
import java.util.Map;
import spool.config.BrokerConfig;
import spool.server.Node;
import spool.simulator.Machine;
import spool.simulator.SimulatedDisk;
import spool.simulator.SimulatedWorld;
import spool.simulator.Simulation;

/** One node, through all of its lives. */
public final class SimulatedNode {
    static final int CLIENT_PORT = 9092;

    private final Simulation simulation;
    private final int id;
    private final Machine machine;
    private final Map<String, String> settings;
    private Node node;
    private boolean isReady;
    private RuntimeException failure;

    SimulatedNode(Simulation simulation, int id, Map<String, String> settings) {
        this.simulation = simulation;
        this.id = id;
        this.machine = simulation.machine("node-" + id);
        this.settings = settings;
    }

    /** Returns at once. The node is ready some time later, unless the power fails first. */
    public void start() {
        isReady = false;
        failure = null;
        SimulatedWorld world = machine.boot();
        world.run(() -> node = Node.start(world, new BrokerConfig(settings), () -> isReady = true));
    }

    /** As on SIGTERM. The process ends some time later. */
    public void stop() {
        Node stopping = node;
        isReady = false;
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
        return isReady && machine.isRunning();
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
