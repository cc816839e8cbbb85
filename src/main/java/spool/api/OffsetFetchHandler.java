package spool.api;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import spool.group.GroupCoordinator;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetFetch.GroupQuery;
import spool.protocol.OffsetFetch.GroupResult;
import spool.protocol.OffsetFetch.OldTopicResult;
import spool.protocol.OffsetFetch.PartitionResult;
import spool.protocol.OffsetFetch.Request;
import spool.protocol.OffsetFetch.Response;
import spool.protocol.OffsetFetch.TopicQuery;
import spool.protocol.OffsetFetch.TopicResult;
import spool.protocol.Uuids;

/** OffsetFetch (key 9): where groups left off. */
final class OffsetFetchHandler extends GroupHandler<Request, Response> {
    private record Asked(String groupId, String topic, UUID topicId, int partition) {}

    private static final int FIRST_VERSION_WITH_GROUP_ERROR = 2;
    private static final int FIRST_BATCHED_VERSION = 8;

    OffsetFetchHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {

        groups.askEach(
                withoutRepeats(groupsIn(request, call.version())),
                GroupQuery::groupId,
                (shard, query) -> {
                    GroupResult result = shard.offsets().fetch(query, request.requireStable());
                    if (request.requireStable()) shard.transactions().proveLeadership();
                    return result;
                },
                (query, error) -> failure(query, error.code(), call.version()),
                results -> call.reply(responseOf(results, call.version())));
    }

    /** Nothing is listed twice, or a small request could ask for an answer of any size. */
    private static List<GroupQuery> withoutRepeats(List<GroupQuery> queries) {
        var listedWhole = new HashSet<String>();
        var listed = new HashSet<Asked>();
        var kept = new ArrayList<GroupQuery>();
        for (GroupQuery query : queries) {
            if (query.topics() == null) {
                if (listedWhole.add(query.groupId())) kept.add(query);
            } else {
                List<TopicQuery> topics = topicsNotIn(listed, query);
                if (!topics.isEmpty() || query.topics().isEmpty()) kept.add(query.withTopics(topics));
            }
        }
        return kept;
    }

    /**
     * Adds them to the set. An entry with nothing but repeats is left out, or a client might take it for the answer.
     */
    private static List<TopicQuery> topicsNotIn(Set<Asked> listed, GroupQuery query) {
        var topics = new ArrayList<TopicQuery>();
        for (TopicQuery topic : query.topics()) {
            var partitions = new ArrayList<Integer>();
            for (int index : topic.partitionIndexes()) {
                if (listed.add(new Asked(query.groupId(), topic.name(), topic.topicId(), index))) partitions.add(index);
            }
            if (!partitions.isEmpty() || topic.partitionIndexes().isEmpty()) {
                topics.add(topic.withPartitionIndexes(partitions));
            }
        }
        return topics;
    }

    static List<GroupQuery> groupsIn(Request request, int version) {
        return version >= FIRST_BATCHED_VERSION ? request.groups() : List.of(onlyGroupIn(request));
    }

    static Response responseOf(List<GroupResult> results, int version) {
        return version >= FIRST_BATCHED_VERSION ? Response.DEFAULT.withGroups(results) : unbatched(results.get(0));
    }

    private static GroupQuery onlyGroupIn(Request request) {
        List<TopicQuery> topics = request.topics() == null
                ? null
                : request.topics().stream()
                        .map(topic -> new TopicQuery(topic.name(), Uuids.ZERO, topic.partitionIndexes()))
                        .toList();
        return GroupQuery.DEFAULT.withGroupId(request.groupId()).withTopics(topics);
    }

    private static Response unbatched(GroupResult group) {
        var topics = group.topics().stream().map(topic -> new OldTopicResult(topic.name(), topic.partitions()));
        return Response.DEFAULT.withErrorCode(group.errorCode()).withTopics(topics.toList());
    }

    static GroupResult failure(GroupQuery query, ErrorCode error, int version) {
        var topics = new ArrayList<TopicResult>();
        if (version < FIRST_VERSION_WITH_GROUP_ERROR) {
            for (TopicQuery topic : query.topics()) {
                var partitions =
                        topic.partitionIndexes().stream().map(index -> new PartitionResult(index, -1, -1, "", error));
                topics.add(new TopicResult(topic.name(), topic.topicId(), partitions.toList()));
            }
        }
        return new GroupResult(query.groupId(), topics, error);
    }
}
