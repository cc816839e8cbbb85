package spool.config;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Something that has settings. A broker's name is its id. */
public record ConfigResource(Type type, String name) implements Comparable<ConfigResource> {
    /** Holds the defaults of every broker. */
    public static final ConfigResource CLUSTER = new ConfigResource(Type.BROKER, "");

    private static final Comparator<ConfigResource> ORDER =
            Comparator.comparing(ConfigResource::type).thenComparing(ConfigResource::name);

    public enum Type {
        TOPIC(2),
        BROKER(4),
        GROUP(32);

        private final int id;

        Type(int id) {
            this.id = id;
        }

        /** Its number on the wire. */
        public int id() {
            return id;
        }

        public static Optional<Type> withId(int id) {
            return Arrays.stream(values()).filter(type -> type.id == id).findFirst();
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static ConfigResource topic(String name) {
        return new ConfigResource(Type.TOPIC, name);
    }

    public static ConfigResource broker(int id) {
        return new ConfigResource(Type.BROKER, Integer.toString(id));
    }

    public static ConfigResource group(String groupId) {
        return new ConfigResource(Type.GROUP, groupId);
    }

    @Override
    public int compareTo(ConfigResource other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return equals(CLUSTER) ? "brokers in the cluster" : type + " " + name;
    }
}
