package spool.access;

import java.util.List;
import spool.metadata.Acl;
import spool.metadata.Acl.Permission;
import spool.metadata.AclOperation;
import spool.metadata.PersistentMap;
import spool.metadata.ResourcePattern;
import spool.metadata.ResourcePattern.Kind;
import spool.metadata.ResourceType;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;

/** Chooses ACLs to list or delete. It has the shape of one, in which null and {@code ANY} match everything. */
public record AclFilter(Acl shape) {
    /** @throws ApiException if the filter has a number that means nothing */
    public List<Acl> select(PersistentMap<Acl, Acl> acls) {
        ResourcePattern pattern = shape.pattern();
        if (pattern.type() == ResourceType.UNKNOWN
                || pattern.kind() == Kind.UNKNOWN
                || shape.operation() == AclOperation.UNKNOWN
                || shape.permission() == Permission.UNKNOWN) {
            throw new ApiException(
                    ErrorCode.INVALID_REQUEST, "The filter has an unknown type, operation or permission");
        }
        boolean isOnePattern = pattern.type() != ResourceType.ANY
                && pattern.name() != null
                && (pattern.kind() == Kind.LITERAL || pattern.kind() == Kind.PREFIXED);
        List<Acl> candidates = isOnePattern ? new AclIndex(acls, false).on(pattern) : acls.values();
        return candidates.stream().filter(this::matches).sorted().toList();
    }

    private boolean matches(Acl acl) {
        return matches(acl.pattern())
                && (shape.principal() == null || shape.principal().equals(acl.principal()))
                && (shape.host() == null || shape.host().equals(acl.host()))
                && (shape.operation() == AclOperation.ANY || shape.operation() == acl.operation())
                && (shape.permission() == Permission.ANY || shape.permission() == acl.permission());
    }

    private boolean matches(ResourcePattern pattern) {
        ResourcePattern wanted = shape.pattern();
        if (wanted.type() != ResourceType.ANY && wanted.type() != pattern.type()) return false;
        if (wanted.kind() == Kind.MATCH) return wanted.name() == null || pattern.covers(wanted.name());
        return (wanted.kind() == Kind.ANY || wanted.kind() == pattern.kind())
                && (wanted.name() == null || wanted.name().equals(pattern.name()));
    }
}
