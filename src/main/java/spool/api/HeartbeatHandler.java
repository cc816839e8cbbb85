package spool.api;

import spool.group.GroupCoordinator;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.Heartbeat.Request;
import spool.protocol.Heartbeat.Response;

/** Heartbeat (key 12): keeps a classic member's session alive, and is how it hears of a rebalance. */
final class HeartbeatHandler extends GroupHandler<Request, Response> {
    HeartbeatHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        groups.ask(
                request.groupId(),
                shard -> shard.heartbeat(request),
                HeartbeatHandler::codeFor,
                error -> call.reply(new Response(0, error)));
    }

    /**
     * Sessions start afresh when the load ends, so the member has nothing to fear. Old clients take the error for
     * fatal.
     */
    private static ErrorCode codeFor(ApiError error) {
        return error.code() == ErrorCode.COORDINATOR_LOAD_IN_PROGRESS ? ErrorCode.NONE : error.code();
    }
}
