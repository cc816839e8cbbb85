package spool.api;

import java.util.List;
import java.util.function.Consumer;
import spool.coordinator.Gathering;
import spool.protocol.ByTopic;
import spool.protocol.DescribeProducers.PartitionResult;
import spool.protocol.DescribeProducers.Request;
import spool.protocol.DescribeProducers.Response;
import spool.protocol.DescribeProducers.TopicQuery;
import spool.protocol.DescribeProducers.TopicResult;
import spool.replica.LocalTopic;
import spool.replica.Replica;
import spool.replica.Replicas;

/** DescribeProducers (key 61): whom a partition's leader remembers, and where their open transactions began. */
final class DescribeProducersHandler implements Handler<Request, Response> {
    private final Replicas replicas;

    DescribeProducersHandler(Replicas replicas) {
        this.replicas = replicas;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        // Each partition is described once, or a small request could ask for an answer of any size.
        var distinct = ByTopic.partitions(request.topics(), TopicQuery::name, TopicQuery::partitionIndexes);
        List<TopicQuery> queries = ByTopic.entries(distinct, TopicQuery::new);
        var topics = new Gathering<TopicResult>(queries.size(), results -> call.reply(new Response(0, results)));
        for (TopicQuery query : queries) {
            Gathering<PartitionResult> partitions = topics.nextPartOf(
                    query.partitionIndexes().size(), results -> new TopicResult(query.name(), results));
            for (int index : query.partitionIndexes()) {
                describe(call.topic(replicas, query.name()), index, partitions.nextPart());
            }
        }
    }

    /** A follower answers too, since tools compare replicas. */
    private static void describe(LocalTopic topic, int index, Consumer<PartitionResult> onResult) {
        PartitionResult result = PartitionResult.DEFAULT.withPartitionIndex(index);
        Replica replica = topic.replica(index);
        if (replica == null) {
            onResult.accept(result.withErrorCode(topic.whyMissing(index)));
        } else {
            replica.worker()
                    .loop()
                    .execute(() -> onResult.accept(result.withActiveProducers(replica.describeProducers())));
        }
    }
}
