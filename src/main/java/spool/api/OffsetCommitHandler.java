package spool.api;

import spool.group.GroupCoordinator;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetCommit.PartitionResult;
import spool.protocol.OffsetCommit.Request;
import spool.protocol.OffsetCommit.Response;
import spool.protocol.OffsetCommit.TopicCommit;
import spool.protocol.OffsetCommit.TopicResult;

/**
 * OffsetCommit (key 8): stores how far a group has read. It is answered once every in-sync replica has flushed that.
 */
final class OffsetCommitHandler extends GroupHandler<Request, Response> {
    OffsetCommitHandler(GroupCoordinator groups) {
        super(groups);
    }

    /** A group's commits reach its worker in the order in which they were sent, so they can share a flush. */
    @Override
    public Dispatch dispatch() {
        return Dispatch.PIPELINED;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        groups.ask(
                request.groupId(),
                shard -> shard.offsets().commit(request, call.version()),
                error -> failure(request, error.code()),
                call::reply);
    }

    static Response failure(Request request, ErrorCode error) {
        return Response.DEFAULT.withTopics(
                request.topics().stream().map(topic -> failure(topic, error)).toList());
    }

    static TopicResult failure(TopicCommit topic, ErrorCode error) {
        var partitions =
                topic.partitions().stream().map(partition -> new PartitionResult(partition.partitionIndex(), error));
        return new TopicResult(topic.name(), topic.topicId(), partitions.toList());
    }
}
