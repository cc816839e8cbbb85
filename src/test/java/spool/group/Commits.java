package spool.group;

import java.util.List;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetCommit;
import spool.protocol.OffsetFetch;
import spool.protocol.Uuids;

/** Offsets of the group "g", one at a time. */
final class Commits {
    private Commits() {}

    /** From somebody who is no member. */
    static OffsetCommit.Request of(String topic, int partition, long offset) {
        return of(topic, new OffsetCommit.PartitionCommit(partition, offset, -1, -1, null));
    }

    static OffsetCommit.Request of(String topic, OffsetCommit.PartitionCommit... partitions) {
        return OffsetCommit.Request.DEFAULT
                .withGroupId("g")
                .withTopics(List.of(new OffsetCommit.TopicCommit(topic, Uuids.ZERO, List.of(partitions))));
    }

    static ErrorCode commit(TestShard shard, OffsetCommit.Request request) {
        return Answer.<ErrorCode>of(
                        reply -> reply.send(errorsIn(shard.state().offsets().commit(request, 9))
                                .get(0)),
                        error -> error)
                .get();
    }

    static List<ErrorCode> errorsIn(OffsetCommit.Response response) {
        return response.topics().get(0).partitions().stream()
                .map(OffsetCommit.PartitionResult::errorCode)
                .toList();
    }

    static OffsetFetch.GroupQuery query(String topic, int partition) {
        return OffsetFetch.GroupQuery.DEFAULT
                .withGroupId("g")
                .withTopics(List.of(new OffsetFetch.TopicQuery(topic, Uuids.ZERO, List.of(partition))));
    }

    static OffsetFetch.PartitionResult fetch(TestShard shard, String topic, int partition) {
        return shard.state()
                .offsets()
                .fetch(query(topic, partition), true)
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }

    static long offset(TestShard shard, String topic, int partition) {
        return fetch(shard, topic, partition).committedOffset();
    }
}
