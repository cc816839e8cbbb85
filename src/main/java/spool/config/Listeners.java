package spool.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import spool.runtime.Address;
import spool.runtime.Refusal;

/** Where a node listens, and where it tells others to find it. */
public final class Listeners {
    /** @param advertised null where {@code advertised.listeners} does not name this listener */
    public record Entry(String name, Address address, Address advertised, boolean isForControllers) {}

    private static final String PLAINTEXT = "PLAINTEXT";
    private static final List<String> PROTOCOLS = List.of(PLAINTEXT, "SSL", "SASL_PLAINTEXT", "SASL_SSL");

    private final List<Entry> all = new ArrayList<>();
    private final String interBrokerName;

    Listeners(Map<String, String> given) {
        List<String> controllerNames = new ArrayList<>();
        for (String name : BrokerSettings.CONTROLLER_LISTENER_NAMES.in(given)) controllerNames.add(normal(name));
        Map<String, Address> bound = parse(BrokerSettings.LISTENERS, given);
        Map<String, Address> advertised = parse(BrokerSettings.ADVERTISED_LISTENERS, given);
        for (String name : bound.keySet()) {
            boolean isForControllers = controllerNames.contains(name);
            requirePlaintext(name, isForControllers, given);
            all.add(new Entry(name, bound.get(name), advertised.get(name), isForControllers));
        }
        for (String name : advertised.keySet()) {
            if (!bound.containsKey(name)) {

                throw new Refusal("advertised.listeners names " + name + ", which is not in listeners");
            }
            if (advertised.get(name).isWildcard()
                    && !advertised.get(name).host().isEmpty()) {
                throw new Refusal(
                        "advertised.listeners gives " + advertised.get(name) + ", which no client can connect to");
            }
        }
        String chosen = BrokerSettings.INTER_BROKER_LISTENER_NAME.in(given);
        List<String> brokerNames = new ArrayList<>(bound.keySet());
        brokerNames.removeAll(controllerNames);
        if (chosen != null && !brokerNames.isEmpty() && !brokerNames.contains(normal(chosen))) {
            throw new Refusal("inter.broker.listener.name is " + chosen + ", which is not one of " + brokerNames);
        }
        interBrokerName = brokerNames.isEmpty() ? null : chosen == null ? brokerNames.get(0) : normal(chosen);
    }

    public List<Entry> all() {
        return Collections.unmodifiableList(all);
    }

    /** Null on a node that has only controller listeners. */
    public String interBrokerName() {
        return interBrokerName;
    }

    private static Map<String, Address> parse(Setting<List<String>> setting, Map<String, String> given) {
        var byName = new LinkedHashMap<String, Address>();
        for (String item : setting.in(given)) {
            int separator = item.indexOf("://");
            if (separator <= 0) {

                throw new Refusal(
                        "Invalid value '" + item + "' in " + setting.name() + ": it must be NAME://host:port");
            }
            String name = normal(item.substring(0, separator));
            Address address = BrokerConfig.address(setting, item.substring(separator + "://".length()));
            if (byName.put(name, address) != null) throw new Refusal(setting.name() + " has two entries named " + name);
        }
        return byName;
    }

    private static void requirePlaintext(String name, boolean isForControllers, Map<String, String> given) {
        String protocol = PROTOCOLS.contains(name) ? name : null;
        List<String> mappings = BrokerSettings.LISTENER_SECURITY_PROTOCOL_MAP.in(given);
        for (String mapping : mappings) {
            if (normal(mapping).startsWith(name + ":")) protocol = normal(mapping.substring(name.length() + 1));
        }
        if (protocol == null && isForControllers && mappings.isEmpty()) return;
        if (protocol == null) {

            throw new Refusal("listener.security.protocol.map gives no protocol for the listener " + name);
        }
        if (!protocol.equals(PLAINTEXT)) {
            throw new Refusal("The listener " + name + " asks for " + protocol + ", but only PLAINTEXT is supported");
        }
    }

    private static String normal(String name) {
        return name.strip().toUpperCase(Locale.ROOT);
    }
}
