package spool.api;

import spool.group.GroupCoordinator;
import spool.protocol.ApiError;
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

        groups.askEach(
                request.groupIds(),
                id -> id,
                (shard, id) -> shard.describeConsumer(id)
                        .withAuthorizedOperations(
                                authorizedOperations(request.includeAuthorizedOperations(), call, id)),
                ConsumerGroupDescribeHandler::failure,
                described -> call.reply(new Response(0, described)));
    }

    static DescribedGroup failure(String id, ApiError error) {
        return DescribedGroup.DEFAULT
                .withGroupId(id)
                .withErrorCode(error.code())
                .withErrorMessage(error.message());
    }
}
