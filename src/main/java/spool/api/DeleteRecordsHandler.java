package spool.api;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import spool.protocol.DeleteRecords.PartitionQuery;
import spool.protocol.DeleteRecords.PartitionResult;
import spool.protocol.DeleteRecords.Request;
import spool.protocol.DeleteRecords.Response;
import spool.protocol.DeleteRecords.TopicQuery;
import spool.protocol.DeleteRecords.TopicResult;
import spool.protocol.ErrorCode;
import spool.replica.Deletion;
import spool.replica.LocalTopic;
import spool.replica.Replica;
import spool.replica.Replicas;

/**
 * DeleteRecords (key 21): moves partitions' start offsets up, and answers once no crash or failover can move them back.
 */
final class DeleteRecordsHandler implements Handler<Request, Response> {
    private static final long NO_WATERMARK = -1;

    private final Replicas replicas;

    DeleteRecordsHandler(Replicas replicas) {
        this.replicas = replicas;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        all(request.topics(), topic -> delete(call.topic(replicas, topic.name()), topic, request.timeoutMs()))
                .thenAccept(topics -> call.reply(Response.DEFAULT.withTopics(topics)));
    }

    private static CompletableFuture<TopicResult> delete(LocalTopic topic, TopicQuery query, int timeoutMs) {
        return all(query.partitions(), partition -> delete(topic, partition, timeoutMs))
                .thenApply(partitions -> new TopicResult(query.name(), partitions));
    }

    private static CompletableFuture<PartitionResult> delete(LocalTopic topic, PartitionQuery query, int timeoutMs) {
        int index = query.partitionIndex();
        var result = new CompletableFuture<PartitionResult>();
        var deletion = new Deletion(
                query.offset(),
                timeoutMs,
                lowWatermark -> result.complete(new PartitionResult(index, lowWatermark, ErrorCode.NONE)),
                error -> result.complete(new PartitionResult(index, NO_WATERMARK, error)));
        Replica replica = topic.replica(index);
        if (replica == null) {
            deletion.onRefused().accept(topic.whyMissing(index));
        } else if (topic.image().isInternal()) {
            deletion.onRefused().accept(ErrorCode.INVALID_TOPIC_EXCEPTION);
        } else {
            replica.worker().loop().execute(() -> replica.deleteRecords(deletion));
        }
        return result;
    }

    private static <Q, R> CompletableFuture<List<R>> all(List<Q> queries, Function<Q, CompletableFuture<R>> start) {
        List<CompletableFuture<R>> results = queries.stream().map(start).toList();
        return CompletableFuture.allOf(results.toArray(new CompletableFuture<?>[0]))
                .thenApply(done -> results.stream().map(CompletableFuture::join).toList());
    }
}
