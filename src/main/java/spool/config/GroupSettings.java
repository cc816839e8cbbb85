package spool.config;

import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import spool.runtime.Refusal;

/** What one group may set for itself, in place of its broker's setting. */
public final class GroupSettings {
    /** A length of time, within limits that the broker sets. */
    public record Bounded(Setting<Integer> own, Setting<Integer> usual, Setting<Integer> least, Setting<Integer> most) {
        public int in(Map<String, String> ofGroup, BrokerConfig broker) {
            return ofGroup.containsKey(own.name()) ? own.in(ofGroup) : broker.get(usual);
        }
    }

    private static final SortedMap<String, Bounded> ALL = new TreeMap<>();

    public static final Bounded CONSUMER_SESSION_TIMEOUT_MS = declare(
            BrokerSettings.GROUP_CONSUMER_SESSION_TIMEOUT_MS,
            BrokerSettings.GROUP_CONSUMER_MIN_SESSION_TIMEOUT_MS,
            BrokerSettings.GROUP_CONSUMER_MAX_SESSION_TIMEOUT_MS);
    public static final Bounded CONSUMER_HEARTBEAT_INTERVAL_MS = declare(
            BrokerSettings.GROUP_CONSUMER_HEARTBEAT_INTERVAL_MS,
            BrokerSettings.GROUP_CONSUMER_MIN_HEARTBEAT_INTERVAL_MS,
            BrokerSettings.GROUP_CONSUMER_MAX_HEARTBEAT_INTERVAL_MS);

    private GroupSettings() {}

    /** In order of name. */
    public static SortedMap<String, Bounded> all() {
        return Collections.unmodifiableSortedMap(ALL);
    }

    /** Throws a {@link Refusal} if the value is outside the broker's limits. */
    static void checkBounds(Bounded setting, Map<String, String> ofGroup, BrokerConfig broker) {
        int value = setting.in(ofGroup, broker);
        int least = broker.get(setting.least);
        int most = broker.get(setting.most);
        if (value >= least && value <= most) return;
        throw new Refusal("Invalid value '" + value + "' for " + setting.own.name() + ": it must be from "
                + setting.least.name() + " (" + least + ") to " + setting.most.name() + " (" + most + ")");
    }

    /** A group's name for a setting is the broker's, without its first word. */
    private static Bounded declare(Setting<Integer> usual, Setting<Integer> least, Setting<Integer> most) {
        String name = usual.name().substring("group.".length());
        var setting =
                new Bounded(new Setting<>(name, usual.type(), usual.defaultText(), usual.doc()), usual, least, most);
        ALL.put(name, setting);
        return setting;
    }
}
