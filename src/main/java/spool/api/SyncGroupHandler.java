package spool.api;

import spool.group.GroupCoordinator;
import spool.protocol.SyncGroup.Request;
import spool.protocol.SyncGroup.Response;

/** SyncGroup (key 14): the leader brings a generation's assignment, and every member collects its share. */
final class SyncGroupHandler extends GroupHandler<Request, Response> {
    SyncGroupHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        groups.<Response>submit(
                request.groupId(),
                (shard, reply) -> shard.sync(request, reply),
                error -> Response.DEFAULT.withErrorCode(error.code()),
                call::reply);
    }
}
