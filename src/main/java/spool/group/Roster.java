package spool.group;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.LeaveGroup;

/** A group's members, by id and, for the static ones, by instance id. */
final class Roster<M> {
    private final Map<String, M> byId = new LinkedHashMap<>();
    private final Map<String, String> idsByInstance = new HashMap<>();

    /** @param instanceId null for a dynamic member, here and below */
    void put(String memberId, String instanceId, M member) {
        byId.put(memberId, member);
        if (instanceId != null) idsByInstance.put(instanceId, memberId);
    }

    void remove(String memberId, String instanceId) {
        byId.remove(memberId);
        releaseInstance(memberId, instanceId);
    }

    void releaseInstance(String memberId, String instanceId) {
        idsByInstance.remove(instanceId, memberId);
    }

    /** Null if there is none, like the next. */
    M get(String memberId) {
        return byId.get(memberId);
    }

    M withInstance(String instanceId) {
        return byId.get(idsByInstance.get(instanceId));
    }

    /**
     * The member that a request is from. A static member's earlier process has an id that was replaced, and is fenced.
     */
    M require(String memberId, String instanceId) {
        String currentId = instanceId == null ? memberId : idsByInstance.get(instanceId);
        M member = byId.get(currentId);
        if (member == null) {
            throw new ApiException(ErrorCode.UNKNOWN_MEMBER_ID, "The group has no member '" + memberId + "'.");
        }
        if (!currentId.equals(memberId)) {
            throw new ApiException(
                    ErrorCode.FENCED_INSTANCE_ID, "Another member has taken the instance id '" + instanceId + "'.");
        }
        return member;
    }

    M require(LeaveGroup.MemberIdentity identity) {
        String instanceId = identity.groupInstanceId();
        return require(identity.memberId().isEmpty() ? idsByInstance.get(instanceId) : identity.memberId(), instanceId);
    }

    /** In the order in which they joined. */
    Collection<M> all() {
        return byId.values();
    }

    int size() {
        return byId.size();
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }
}
