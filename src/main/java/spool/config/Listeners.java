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
    public record Entry(
            String name, Address address, Address advertised, boolean isForControllers, SecurityConfig security) {}

    private final List<Entry> all = new ArrayList<>();
    private final String interBrokerName;
    private final SecurityConfig interBrokerSecurity;
    private final SecurityConfig controllerSecurity;

    Listeners(Map<String, String> given) {
        List<String> controllerNames = new ArrayList<>();
        for (String name : BrokerSettings.CONTROLLER_LISTENER_NAMES.in(given)) controllerNames.add(normal(name));
        Map<String, Address> bound = parse(BrokerSettings.LISTENERS, given);
        Map<String, Address> advertised = parse(BrokerSettings.ADVERTISED_LISTENERS, given);
        for (String name : bound.keySet()) {
            boolean isForControllers = controllerNames.contains(name);
            all.add(new Entry(
                    name,
                    bound.get(name),
                    advertised.get(name),
                    isForControllers,
                    securityOf(name, isForControllers, given)));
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
        List<String> brokerNames = new ArrayList<>(bound.keySet());
        brokerNames.removeAll(controllerNames);
        interBrokerName = brokerNames.isEmpty() ? null : chooseInterBroker(brokerNames, given);
        var none = new SecurityConfig(null, SecurityProtocol.PLAINTEXT, Map.of());
        interBrokerSecurity = interBrokerName == null ? none : securityOf(interBrokerName, false, given);
        controllerSecurity = controllerNames.isEmpty() ? none : securityOf(controllerNames.get(0), true, given);
    }

    private static String chooseInterBroker(List<String> names, Map<String, String> given) {
        Setting<String> byName = BrokerSettings.INTER_BROKER_LISTENER_NAME;
        Setting<String> byProtocol = SecuritySettings.INTER_BROKER_PROTOCOL;
        if (byName.in(given) != null && byProtocol.in(given) != null) {
            throw new Refusal("Set only one of " + byName.name() + " and " + byProtocol.name());
        }
        Setting<String> chooser = byName.in(given) != null ? byName : byProtocol;
        String chosen = chooser.in(given);
        if (chosen == null) return names.contains("PLAINTEXT") ? "PLAINTEXT" : names.get(0);
        if (!names.contains(normal(chosen))) {
            throw new Refusal(chooser.name() + " is " + chosen + ", which is not one of " + names);
        }
        return normal(chosen);
    }

    /** How this node calls brokers. */
    public SecurityConfig interBrokerSecurity() {
        return interBrokerSecurity;
    }

    /**
     * How this node calls controllers: as the first of {@code controller.listener.names}, which it need not have
     * itself.
     */
    public SecurityConfig controllerSecurity() {
        return controllerSecurity;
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

    private SecurityConfig securityOf(String name, boolean isForControllers, Map<String, String> given) {
        for (Entry known : all) {
            if (known.name.equals(name)) return known.security;
        }
        String protocolName = name;
        List<String> mappings = BrokerSettings.LISTENER_SECURITY_PROTOCOL_MAP.in(given);
        for (String mapping : mappings) {
            if (normal(mapping).startsWith(name + ":")) protocolName = mapping.substring(name.length() + 1);
        }
        SecurityProtocol protocol = SecurityProtocol.named(protocolName);
        if (protocol == null && isForControllers && mappings.isEmpty()) protocol = SecurityProtocol.PLAINTEXT;
        if (protocol == null) {
            throw new Refusal("listener.security.protocol.map gives no protocol for the listener " + name
                    + ": it must give one of " + List.of(SecurityProtocol.values()));
        }
        return new SecurityConfig(name, protocol, given);
    }

    private static String normal(String name) {
        return name.strip().toUpperCase(Locale.ROOT);
    }
}
