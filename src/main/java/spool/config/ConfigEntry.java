package spool.config;

import java.util.List;

/**
 * A setting's value, as DescribeConfigs shows it.
 *
 * @param values everything that could give it a value, with the one in force first
 */
public record ConfigEntry(Setting<?> setting, String value, List<Value> values) {
    /** In the order of the numbers that the protocol gives them. */
    public enum Source {
        UNKNOWN,
        TOPIC,
        DYNAMIC_BROKER,
        DYNAMIC_DEFAULT_BROKER,
        STATIC_BROKER,
        DEFAULT,
        BROKER_LOGGER,
        CLIENT_METRICS,
        GROUP;

        /** The source of whatever is set on the resource itself. */
        public static Source ownTo(ConfigResource resource) {
            return switch (resource.type()) {
                case TOPIC -> TOPIC;
                case GROUP -> GROUP;
                case BROKER -> resource.equals(ConfigResource.CLUSTER) ? DYNAMIC_DEFAULT_BROKER : DYNAMIC_BROKER;
            };
        }
    }

    public record Value(String name, String text, Source source) {}

    public Source source() {
        return values.get(0).source;
    }
}
