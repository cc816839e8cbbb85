package spool.api;

import spool.group.GroupCoordinator;
import spool.protocol.DeleteGroups.GroupResult;
import spool.protocol.DeleteGroups.Request;
import spool.protocol.DeleteGroups.Response;

/** DeleteGroups (key 42): forgets groups that have no members, and their offsets. */
final class DeleteGroupsHandler extends GroupHandler<Request, Response> {
    DeleteGroupsHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        groups.askEach(
                request.groupsNames(),
                id -> id,
                (shard, id) -> {
                    shard.delete(id);
                    return GroupResult.DEFAULT.withGroupId(id);
                },
                (id, error) -> new GroupResult(id, error.code(), error.message()),
                results -> call.reply(new Response(0, results)));
    }
}
