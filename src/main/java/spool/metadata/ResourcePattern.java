package spool.metadata;

import java.util.Comparator;

/** The resources that an ACL covers. In a filter, a null name matches any. */
public record ResourcePattern(ResourceType type, Kind kind, String name) implements Comparable<ResourcePattern> {
    private static final Comparator<ResourcePattern> ORDER = Comparator.comparing(ResourcePattern::type)
            .thenComparing(ResourcePattern::kind)
            .thenComparing(ResourcePattern::name);

    /** Each ordinal is the number on the wire. {@code ANY} and {@code MATCH} are only for filters. */
    public enum Kind {
        UNKNOWN,
        ANY,
        MATCH,
        LITERAL,
        PREFIXED
    }

    public static ResourcePattern of(int type, String name, int kind) {
        return new ResourcePattern(Acl.numbered(ResourceType.values(), type), Acl.numbered(Kind.values(), kind), name);
    }

    public boolean covers(String resourceName) {
        return kind == Kind.PREFIXED
                ? resourceName.startsWith(name)
                : name.equals(resourceName) || name.equals(Acl.WILDCARD);
    }

    @Override
    public int compareTo(ResourcePattern other) {
        return ORDER.compare(this, other);
    }
}
