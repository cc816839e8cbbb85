package spool.metadata;

import java.util.Comparator;
import spool.metadata.MetadataRecord.AclChanged;

/** This principal, from this host, may (or may not) do this to these resources. */
public record Acl(ResourcePattern pattern, String principal, String host, AclOperation operation, Permission permission)
        implements Comparable<Acl> {
    public static final String WILDCARD = "*";
    public static final String EVERYONE = "User:*";

    private static final Comparator<Acl> ORDER = Comparator.comparing(Acl::pattern)
            .thenComparing(Acl::principal)
            .thenComparing(Acl::host)
            .thenComparing(Acl::operation)
            .thenComparing(Acl::permission);

    /** Each ordinal is the number on the wire, and {@code ANY} is only for filters. */
    public enum Permission {
        UNKNOWN,
        ANY,
        DENY,
        ALLOW
    }

    /** From the wire's numbers. One that means nothing gives {@code UNKNOWN}. */
    public static Acl of(ResourcePattern pattern, String principal, String host, int operation, int permission) {
        return new Acl(
                pattern,
                principal,
                host,
                numbered(AclOperation.values(), operation),
                numbered(Permission.values(), permission));
    }

    static Acl of(AclChanged record) {
        var pattern = ResourcePattern.of(record.resourceType(), record.resourceName(), record.patternType());
        return of(pattern, record.principal(), record.host(), record.operation(), record.permission());
    }

    static <E> E numbered(E[] values, int number) {
        return values[number >= 0 && number < values.length ? number : 0];
    }

    public MetadataRecord toRecord(boolean exists) {
        return new AclChanged(
                exists,
                pattern.type().ordinal(),
                pattern.name(),
                pattern.kind().ordinal(),
                principal,
                host,
                operation.ordinal(),
                permission.ordinal());
    }

    @Override
    public int compareTo(Acl other) {
        return ORDER.compare(this, other);
    }
}
