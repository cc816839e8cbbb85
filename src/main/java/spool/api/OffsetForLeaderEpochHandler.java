package spool.api;

import spool.protocol.ApiException;
import spool.protocol.OffsetForLeaderEpoch.PartitionQuery;
import spool.protocol.OffsetForLeaderEpoch.PartitionResult;
import spool.protocol.OffsetForLeaderEpoch.Request;
import spool.protocol.OffsetForLeaderEpoch.Response;
import spool.protocol.OffsetForLeaderEpoch.TopicQuery;
import spool.protocol.OffsetForLeaderEpoch.TopicResult;
import spool.replica.LocalTopic;
import spool.replica.ReplicaView;
import spool.replica.Replicas;

/**
 * OffsetForLeaderEpoch (key 23): where does this epoch end in the leader's log? After a leader change, the answer tells
 * a reader whether its history diverged (KIP-320).
 */
final class OffsetForLeaderEpochHandler implements Handler<Request, Response> {
    private final Replicas replicas;

    OffsetForLeaderEpochHandler(Replicas replicas) {
        this.replicas = replicas;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        call.reply(Response.DEFAULT.withTopics(request.topics().stream()
                .map(query -> answerTopic(call.topic(replicas, query.topic()), query))
                .toList()));
    }

    private static TopicResult answerTopic(LocalTopic topic, TopicQuery query) {
        return new TopicResult(
                query.topic(),
                query.partitions().stream()
                        .map(partition -> answer(topic, partition))
                        .toList());
    }

    private static PartitionResult answer(LocalTopic topic, PartitionQuery query) {
        PartitionResult unknown = PartitionResult.DEFAULT.withPartition(query.partition());
        try {
            ReplicaView view = topic.leaderView(query.partition(), query.currentLeaderEpoch());
            return view.endOfEpoch(query.leaderEpoch())
                    .map(end -> unknown.withLeaderEpoch(end.epoch()).withEndOffset(end.offset()))
                    .orElse(unknown);
        } catch (ApiException e) {
            return unknown.withErrorCode(e.error().code());
        }
    }
}
