package spool.api;

import static spool.metadata.AclOperation.DESCRIBE;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import spool.access.Rights;
import spool.metadata.ResourceType;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetFetch.GroupQuery;
import spool.protocol.OffsetFetch.GroupResult;
import spool.protocol.OffsetFetch.OldTopicResult;
import spool.protocol.OffsetFetch.PartitionResult;
import spool.protocol.OffsetFetch.Request;
import spool.protocol.OffsetFetch.Response;
import spool.protocol.OffsetFetch.TopicResult;
import spool.protocol.Uuids;

/**
 * OffsetFetch needs DESCRIBE on each group and each topic. Reading offsets changes nothing, so topics are judged in the
 * response: one that was named is refused, and one that was not is left out.
 */
record OffsetFetchGuard(TopicRights topics) implements Guard<Request, Response> {
    @Override
    public void pass(Request request, Call<Response> call, Handler<Request, Response> handler) {
        Rights rights = call.rights();
        List<GroupQuery> queries = OffsetFetchHandler.groupsIn(request, call.version());
        var groups = Screened.of(
                queries,
                rights,
                Guard.need(DESCRIBE, ResourceType.GROUP, GroupQuery::groupId),
                (query, denial) -> OffsetFetchHandler.failure(query, denial.code(), call.version()));
        if (groups.allowed().isEmpty()) {
            call.reply(OffsetFetchHandler.responseOf(groups.refusals(), call.version()));
            return;
        }
        Set<String> askedForAll = queries.stream()
                .filter(query -> query.topics() == null)
                .map(GroupQuery::groupId)
                .collect(Collectors.toSet());
        handler.handle(request.withGroups(groups.allowed()), call.amended(response -> {
            List<TopicResult> ofOnlyGroup = response.topics().stream()
                    .map(topic -> new TopicResult(topic.name(), Uuids.ZERO, topic.partitions()))
                    .toList();
            var results = new ArrayList<GroupResult>();
            for (GroupResult group : response.groups()) {
                results.add(group.withTopics(censor(rights, group.topics(), askedForAll.contains(group.groupId()))));
            }
            return response.withGroups(groups.after(results))
                    .withTopics(censor(rights, ofOnlyGroup, !askedForAll.isEmpty()).stream()
                            .map(topic -> new OldTopicResult(topic.name(), topic.partitions()))
                            .toList());
        }));
    }

    private List<TopicResult> censor(Rights rights, List<TopicResult> found, boolean askedForAll) {
        var shown = new ArrayList<TopicResult>();
        for (TopicResult topic : found) {
            // A topic that was asked for by name is judged by that name, whether or not it exists.
            UUID id = topic.name().isEmpty() ? topic.topicId() : Uuids.ZERO;
            if (topics.maySee(rights, topic.name(), id)) {
                shown.add(topic);
            } else if (!askedForAll) {
                ErrorCode code =
                        topics.check(rights, DESCRIBE, topic.name(), id).code();
                shown.add(topic.withPartitions(topic.partitions().stream()
                        .map(partition -> new PartitionResult(partition.partitionIndex(), -1, -1, "", code))
                        .toList()));
            }
        }
        return shown;
    }
}
