package spool.controller;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import spool.access.AclFilter;
import spool.metadata.Acl;
import spool.metadata.AclOperation;
import spool.metadata.MetadataImage;
import spool.metadata.ResourcePattern;
import spool.metadata.ResourcePattern.Kind;
import spool.metadata.ResourceType;
import spool.protocol.ApiError;
import spool.protocol.ApiException;
import spool.protocol.CreateAcls;
import spool.protocol.DeleteAcls;
import spool.protocol.ErrorCode;

/** The rules for CreateAcls and DeleteAcls. Each item is judged by itself, and repeating a request changes nothing. */
final class AclChanges {
    /** A filter may have to read every ACL, and the controller does nothing else meanwhile. */
    private static final int MAX_ITEMS = 10_000;

    private AclChanges() {}

    static Decision<CreateAcls.Response> create(MetadataImage image, CreateAcls.Request request) {
        var created = new TreeSet<Acl>();
        var results = new ArrayList<CreateAcls.Result>();
        for (CreateAcls.Creation asked : request.creations()) {
            var pattern = ResourcePattern.of(asked.resourceType(), asked.resourceName(), asked.resourcePatternType());
            Acl acl = Acl.of(pattern, asked.principal(), asked.host(), asked.operation(), asked.permissionType());
            ApiError error = request.creations().size() > MAX_ITEMS ? tooMany() : errorIn(acl);
            if (!error.isError() && image.access().acls().get(acl) == null) created.add(acl);
            results.add(new CreateAcls.Result(error.code(), error.message()));
        }
        return new Decision<>(
                created.stream().map(acl -> acl.toRecord(true)).toList(), new CreateAcls.Response(0, results));
    }

    private static ApiError errorIn(Acl acl) {
        ResourcePattern pattern = acl.pattern();
        if (pattern.type().compareTo(ResourceType.ANY) <= 0) return invalid("a type of resource");
        if (pattern.kind().compareTo(Kind.MATCH) <= 0) return invalid("a literal or prefixed pattern");
        if (acl.operation().compareTo(AclOperation.ANY) <= 0) return invalid("an operation");
        if (acl.permission().compareTo(Acl.Permission.ANY) <= 0) return invalid("to allow or deny");
        if (pattern.name().isEmpty()) return invalid("a resource's name");
        if (pattern.type() == ResourceType.CLUSTER && !pattern.name().equals(ResourceType.CLUSTER_NAME)) {
            return invalid("to call the cluster " + ResourceType.CLUSTER_NAME);
        }
        if (!acl.principal().contains(":")) return invalid("a principal such as User:alice");
        // Stored as text, a range would match nobody, and so a denial of one would deny nothing.
        if (acl.host().isEmpty() || acl.host().contains("/")) return invalid("one address, or *, as its host");
        return ApiError.NONE;
    }

    private static ApiError invalid(String need) {
        return new ApiError(ErrorCode.INVALID_REQUEST, "An ACL needs " + need);
    }

    private static ApiError tooMany() {
        return new ApiError(
                ErrorCode.POLICY_VIOLATION, "One request may have " + MAX_ITEMS + " ACLs or filters at most");
    }

    static Decision<DeleteAcls.Response> delete(MetadataImage image, DeleteAcls.Request request) {
        var deleted = new TreeSet<Acl>();
        var results = new ArrayList<DeleteAcls.FilterResult>();
        for (DeleteAcls.Filter asked : request.filters()) {
            var pattern = ResourcePattern.of(
                    asked.resourceTypeFilter(), asked.resourceNameFilter(), asked.patternTypeFilter());
            var filter = new AclFilter(Acl.of(
                    pattern, asked.principalFilter(), asked.hostFilter(), asked.operation(), asked.permissionType()));
            var matches = new ArrayList<DeleteAcls.Deleted>();
            ApiError error = request.filters().size() > MAX_ITEMS ? tooMany() : ApiError.NONE;
            try {
                for (Acl acl : error.isError()
                        ? List.<Acl>of()
                        : filter.select(image.access().acls())) {
                    if (deleted.add(acl)) matches.add(describe(acl));
                }
            } catch (ApiException e) {
                error = e.error();
            }
            results.add(new DeleteAcls.FilterResult(error.code(), error.message(), matches));
        }
        return new Decision<>(
                deleted.stream().map(acl -> acl.toRecord(false)).toList(), new DeleteAcls.Response(0, results));
    }

    private static DeleteAcls.Deleted describe(Acl acl) {
        ResourcePattern pattern = acl.pattern();
        return new DeleteAcls.Deleted(
                ErrorCode.NONE,
                null,
                pattern.type().ordinal(),
                pattern.name(),
                pattern.kind().ordinal(),
                acl.principal(),
                acl.host(),
                acl.operation().ordinal(),
                acl.permission().ordinal());
    }
}
