package spool.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One or more brokers on loopback, each a child process with a data directory of its own.
 *
 * <pre>{@code
 * try (var cluster = Cluster.spool().set("num.partitions", "3").start()) {
 *     produceTo(cluster.bootstrap());
 *     cluster.broker().kill();
 *     cluster.broker().start();
 * }
 * }</pre>
 */
public final class Cluster implements AutoCloseable {
    private final Path directory = Scratch.newDirectory("cluster");
    private final List<Broker> brokers = new ArrayList<>();
    private final List<Broker> controllers = new ArrayList<>(); // Those that are nothing else.
    private final String clusterId = newClusterId();
    private final Product product;

    /** A cluster that is yet to be made. */
    public static final class Builder {
        private final Product product;
        private final Map<String, String> settings = new LinkedHashMap<>();
        private int nodes = 1;
        private int controllersApart;

        private Builder(Product product) {
            this.product = product;
        }

        /** Each is both broker and controller, unless there are {@link #controllersApart}. */
        public Builder nodes(int count) {
            nodes = count;
            return this;
        }

        /** More nodes, numbered after the others, which are then only brokers. */
        public Builder controllersApart(int count) {
            controllersApart = count;
            return this;
        }

        /** A setting for every node. It overrides the harness's own. */
        public Builder set(String name, String value) {
            settings.put(name, value);
            return this;
        }

        /** Writes the settings and formats the directories, but launches nothing. */
        public Cluster prepare() {
            return new Cluster(this);
        }

        /** Returns once every node lists all of them. */
        public Cluster start() {
            Cluster cluster = prepare();
            try {
                cluster.start();
                return cluster;
            } catch (RuntimeException e) {
                cluster.close();
                throw e;
            }
        }
    }

    public static Builder spool() {
        return of(Product.spool());
    }

    public static Builder kafka() {
        return of(Product.kafka());
    }

    public static Builder of(Product product) {
        return new Builder(product);
    }

    private Cluster(Builder plan) {
        product = plan.product;
        for (int id = 1; id <= plan.nodes; id++) {
            var broker = new Broker(plan.product, id, Ports.free(), directory.resolve("node-" + id));
            brokers.add(broker.set("listeners", "PLAINTEXT://" + broker.address()));
        }
        for (int id = plan.nodes + 1; id <= plan.nodes + plan.controllersApart; id++) {
            controllers.add(new Broker(plan.product, id, Ports.free(), directory.resolve("node-" + id)));
        }
        if (nodes().size() > 1 || plan.product.needsQuorumSettings()) describeQuorum();
        for (Broker broker : nodes()) {
            plan.product.settings(plan.nodes).forEach(broker::set);
            plan.settings.forEach(broker::set);
            plan.product.format(broker.settingsFile(), clusterId);
        }
    }

    private void describeQuorum() {
        var voters = new StringJoiner(",");
        for (Broker node : controllers.isEmpty() ? brokers : controllers) {
            boolean isBroker = controllers.isEmpty();
            String address = isBroker ? Ports.HOST + ":" + Ports.free() : node.address();
            voters.add(node.id() + "@" + address);
            node.set("process.roles", isBroker ? "broker,controller" : "controller")
                    .set(
                            "listeners",
                            (isBroker ? "PLAINTEXT://" + node.address() + "," : "") + "CONTROLLER://" + address);
        }
        if (!controllers.isEmpty()) brokers.forEach(broker -> broker.set("process.roles", "broker"));
        for (Broker node : nodes()) {
            node.set("node.id", Integer.toString(node.id()))
                    .set("controller.listener.names", "CONTROLLER")
                    .set("controller.quorum.voters", voters.toString());
        }
    }

    private static String newClusterId() {
        var bytes = new byte[16];
        new Random().nextBytes(bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    /** Launches together the nodes that are not running, since none can answer without a quorum, and waits for all. */
    public void start() {
        nodes().stream().filter(broker -> !broker.isRunning()).forEach(Broker::launch);
        brokers.forEach(broker -> broker.awaitBrokers(brokers.size()));
    }

    /** The value for {@code bootstrap.servers}. */
    public String bootstrap() {
        return brokers.stream().map(Broker::address).collect(Collectors.joining(","));
    }

    /** The first node, which is usually the only one. */
    public Broker broker() {
        return broker(1);
    }

    public Broker broker(int id) {
        return nodes().get(id - 1);
    }

    /** The nodes that are only controllers. Their addresses are their controller listeners'. */
    public List<Broker> controllers() {
        return List.copyOf(controllers);
    }

    private List<Broker> nodes() {
        return Stream.concat(brokers.stream(), controllers.stream()).toList();
    }

    /** Gives a node that is not running a blank disk. */
    public void wipe(Broker node) {
        if (node.isRunning()) throw new IllegalStateException("Node " + node.id() + " is running");
        Scratch.delete(node.dataDirectory());
        product.format(node.settingsFile(), clusterId);
    }

    public List<Broker> brokers() {
        return List.copyOf(brokers);
    }

    /** The sum over the nodes that are running. */
    public Duration cpuTime() {
        return running().map(Child::cpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    /** The sum over the nodes that are running. */
    public long residentBytes() {
        return running().mapToLong(Child::residentBytes).sum();
    }

    private Stream<Child> running() {
        return nodes().stream().filter(Broker::isRunning).map(Broker::process);
    }

    /** Kills the nodes and deletes their data. */
    @Override
    public void close() {
        nodes().forEach(Broker::discardProcess);
        Scratch.delete(directory);
    }
}
