package spool.api;

import spool.group.GroupCoordinator;
import spool.protocol.OffsetDelete.Request;
import spool.protocol.OffsetDelete.Response;

/** OffsetDelete (key 47): forgets a group's offsets in topics that it no longer subscribes to. */
final class OffsetDeleteHandler extends GroupHandler<Request, Response> {
    OffsetDeleteHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        groups.ask(
                request.groupId(),
                shard -> shard.offsets().delete(request),
                error -> Response.DEFAULT.withErrorCode(error.code()),
                call::reply);
    }
}
