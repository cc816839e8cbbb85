package spool.group;

import spool.coordinator.Reply;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.Heartbeat;
import spool.protocol.JoinGroup;
import spool.protocol.LeaveGroup;
import spool.protocol.SyncGroup;

/** The four requests of the classic protocol. Each may be refused with an {@link ApiException}. */
interface ClassicRequests {
    /** From this version on, a new member is given its id first, so that a join that it abandons leaves no ghost. */
    int FIRST_JOIN_VERSION_THAT_NEEDS_ID = 4;

    void join(JoinGroup.Request request, Requester requester, Reply<JoinGroup.Response> reply);

    void sync(SyncGroup.Request request, Reply<SyncGroup.Response> reply);

    /** {@code REBALANCE_IN_PROGRESS} tells the member to join again. */
    ErrorCode heartbeat(Heartbeat.Request request);

    /** A static member can be named by its instance id alone. */
    void leave(LeaveGroup.MemberIdentity member);

    static boolean mustLearnIdFirst(JoinGroup.Request request, Requester requester) {
        return request.memberId().isEmpty()
                && request.groupInstanceId() == null
                && requester.version() >= FIRST_JOIN_VERSION_THAT_NEEDS_ID;
    }

    static JoinGroup.Response idRequired(String memberId) {
        return JoinGroup.Response.DEFAULT
                .withErrorCode(ErrorCode.MEMBER_ID_REQUIRED)
                .withMemberId(memberId);
    }

    /** Older versions of the request name neither. */
    static void requireProtocol(SyncGroup.Request request, String type, String name) {
        boolean isOtherType =
                request.protocolType() != null && !request.protocolType().equals(type);
        boolean isOtherName =
                request.protocolName() != null && !request.protocolName().equals(name);
        if (isOtherType || isOtherName) throw new ApiException(ErrorCode.INCONSISTENT_GROUP_PROTOCOL, null);
    }

    /** Adds the client's own words, if it gave any. */
    static String explained(String event, String clientsReason) {
        return clientsReason == null || clientsReason.isEmpty() ? event : event + " (" + clientsReason + ")";
    }
}
