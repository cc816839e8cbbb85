package spool.metadata;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import spool.metadata.MetadataRecord.QuotaChanged;

/** How much of something each broker gives to an entity in a second. */
public record Quota(Key key, double rate) {
    /** As a user or client id: whichever has no quota of its own. */
    public static final String DEFAULT = "";

    /** Each ordinal is in the metadata log. */
    public enum Kind {
        PRODUCER_BYTE_RATE,
        CONSUMER_BYTE_RATE,
        /** Of one thread's time. */
        REQUEST_PERCENTAGE;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A user, a client id or both. The part that it lacks is null. */
    public record Entity(String user, String clientId) {
        public static final String USER = "user";
        public static final String CLIENT_ID = "client-id";

        /** As the wire has it, where null is the default's name. */
        public <P> List<P> parts(BiFunction<String, String, P> newPart) {
            var parts = new ArrayList<P>();
            if (user != null) parts.add(newPart.apply(USER, user.equals(DEFAULT) ? null : user));
            if (clientId != null) parts.add(newPart.apply(CLIENT_ID, clientId.equals(DEFAULT) ? null : clientId));
            return parts;
        }
    }

    public record Key(Entity entity, Kind kind) implements Comparable<Key> {
        private static final Comparator<String> NAMES = Comparator.nullsFirst(Comparator.naturalOrder());
        private static final Comparator<Key> ORDER = Comparator.<Key, String>comparing(key -> key.entity.user, NAMES)
                .thenComparing(key -> key.entity.clientId, NAMES)
                .thenComparing(Key::kind);

        @Override
        public int compareTo(Key other) {
            return ORDER.compare(this, other);
        }
    }

    static Quota of(QuotaChanged record) {
        return new Quota(
                new Key(new Entity(record.user(), record.clientId()), Kind.values()[record.kind()]), record.rate());
    }

    public MetadataRecord toRecord() {
        return new QuotaChanged(key.entity.user, key.entity.clientId, key.kind.ordinal(), rate);
    }
}
