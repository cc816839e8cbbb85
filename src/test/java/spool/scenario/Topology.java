package spool.scenario;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The nodes of a cluster. Their ids count from 1.
 *
 * @param usesBootstrapServers whether the settings list the controllers without their ids
 */
public record Topology(List<Roles> nodes, boolean usesBootstrapServers) {
    public enum Roles {
        BOTH("broker,controller"),
        CONTROLLER("controller"),
        BROKER("broker");

        private final String setting;

        Roles(String setting) {
            this.setting = setting;
        }
    }

    /** Every node is both broker and controller. */
    public static Topology combined(int count) {
        return new Topology(Collections.nCopies(count, Roles.BOTH), false);
    }

    /** The controllers have the lower ids. */
    public static Topology apart(int controllers, int brokers) {
        return new Topology(Collections.nCopies(controllers, Roles.CONTROLLER), false).plusBrokers(brokers);
    }

    public Topology plusBrokers(int count) {
        var more = new ArrayList<>(nodes);
        more.addAll(Collections.nCopies(count, Roles.BROKER));
        return new Topology(List.copyOf(more), usesBootstrapServers);
    }

    public Topology withBootstrapServers() {
        return new Topology(nodes, true);
    }

    public int brokerCount() {
        return nodes.size() - Collections.frequency(nodes, Roles.CONTROLLER);
    }

    /** What a node of this cluster needs in its settings, on the host of this name. */
    Map<String, String> settingsOf(int id, Roles roles, String host) {
        var settings = new TreeMap<>(Map.of("node.id", Integer.toString(id), "process.roles", roles.setting));
        var listeners = new ArrayList<String>();
        if (roles != Roles.CONTROLLER) listeners.add("PLAINTEXT://" + host + ":" + SimulatedNode.CLIENT_PORT);
        if (nodes.size() > 1) {
            if (roles != Roles.BROKER) listeners.add("CONTROLLER://" + host + ":" + SimulatedNode.CONTROLLER_PORT);
            settings.put("controller.listener.names", "CONTROLLER");
            settings.put(
                    usesBootstrapServers ? "controller.quorum.bootstrap.servers" : "controller.quorum.voters",
                    controllers());
        }
        settings.put("listeners", String.join(",", listeners));
        return settings;
    }

    private String controllers() {
        var listed = new ArrayList<String>();
        for (int id = 1; id <= nodes.size(); id++) {
            if (nodes.get(id - 1) == Roles.BROKER) continue;
            listed.add((usesBootstrapServers ? "" : id + "@") + "node-" + id + ":" + SimulatedNode.CONTROLLER_PORT);
        }
        return String.join(",", listed);
    }
}
