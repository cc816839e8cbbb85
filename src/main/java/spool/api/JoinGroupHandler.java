package spool.api;

import spool.group.GroupCoordinator;
import spool.group.Requester;
import spool.protocol.ErrorCode;
import spool.protocol.JoinGroup.Request;
import spool.protocol.JoinGroup.Response;

/** JoinGroup (key 11): enters a classic group's next generation. The answer waits for the other members. */
final class JoinGroupHandler extends GroupHandler<Request, Response> {
    private static final int FIRST_NULLABLE_PROTOCOL_VERSION = 7;

    JoinGroupHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        Requester requester = requesterOf(call);
        groups.<Response>submit(
                request.groupId(),
                (shard, reply) -> shard.join(request, requester, reply),
                error -> Response.DEFAULT.withErrorCode(error.code()).withMemberId(request.memberId()),
                response -> {
                    boolean hasNoProtocol =
                            response.errorCode() != ErrorCode.NONE && call.version() >= FIRST_NULLABLE_PROTOCOL_VERSION;
                    call.reply(hasNoProtocol ? response.withProtocolName(null) : response);
                });
    }
}
