package spool.api;

import java.util.List;
import spool.group.GroupCoordinator;
import spool.protocol.ErrorCode;
import spool.protocol.LeaveGroup.MemberIdentity;
import spool.protocol.LeaveGroup.MemberResult;
import spool.protocol.LeaveGroup.Request;
import spool.protocol.LeaveGroup.Response;

/** LeaveGroup (key 13): a member leaves, or an administrator removes some, without waiting for sessions to end. */
final class LeaveGroupHandler extends GroupHandler<Request, Response> {
    private static final int FIRST_BATCHED_VERSION = 3;

    LeaveGroupHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        boolean isBatched = call.version() >= FIRST_BATCHED_VERSION;
        List<MemberIdentity> members =
                isBatched ? request.members() : List.of(new MemberIdentity(request.memberId(), null, null));
        groups.ask(
                request.groupId(),
                shard -> {
                    List<MemberResult> results = shard.leave(request.groupId(), members);
                    return new Response(
                            0, isBatched ? ErrorCode.NONE : results.get(0).errorCode(), results);
                },
                error -> Response.DEFAULT.withErrorCode(error.code()),
                call::reply);
    }
}
