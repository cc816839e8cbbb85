package spool.group;

import java.util.Objects;
import java.util.random.RandomGenerator;
import spool.protocol.Uuids;

/** Who sent a request, and in which version of its API. */
public record Requester(String clientId, String host, int version) {
    /** Leaves room for the rest of a member id in a string on the wire. */
    private static final int MAX_PREFIX_CODE_POINTS = 4000;

    /** Some clients tell from an id's start whether it was a static member's. */
    String newMemberId(String instanceId, RandomGenerator random) {
        var id = new StringBuilder();
        Objects.requireNonNullElse(instanceId, clientId)
                .codePoints()
                .limit(MAX_PREFIX_CODE_POINTS)
                .forEach(id::appendCodePoint);
        return id.append('-').append(Uuids.random(random)).toString();
    }
}
