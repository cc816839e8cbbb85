package spool.api;

import spool.group.GroupCoordinator;
import spool.protocol.ConsumerGroupDescribe.DescribedGroup;
import spool.protocol.ConsumerGroupDescribe.Request;
import spool.protocol.ConsumerGroupDescribe.Response;

/** ConsumerGroupDescribe (key 69): the epochs, members and partitions of groups under the consumer protocol. */
final class ConsumerGroupDescribeHandler extends GroupHandler<Request, Response> {
    ConsumerGroupDescribeHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        int operations = authorizedOperations(request.includeAuthorizedOperations());
        groups.askEach(
                request.groupIds(),
                id -> id,
                (shard, id) -> shard.describeConsumer(id).withAuthorizedOperations(operations),
                (id, error) -> DescribedGroup.DEFAULT
                        .withGroupId(id)
                        .withErrorCode(error.code())
                        .withErrorMessage(error.message()),
                described -> call.reply(new Response(0, described)));
    }
}
