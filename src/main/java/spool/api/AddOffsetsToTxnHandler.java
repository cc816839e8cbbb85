package spool.api;

import java.util.Set;
import spool.coordinator.InternalTopic;
import spool.coordinator.Reply;
import spool.protocol.AddOffsetsToTxn.Request;
import spool.protocol.AddOffsetsToTxn.Response;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.transaction.Producer;
import spool.transaction.TransactionCoordinator;
import spool.transaction.TransactionShard;

/** AddOffsetsToTxn (key 25): adds the partition of {@code __consumer_offsets} that holds a group. */
final class AddOffsetsToTxnHandler extends TransactionHandler<Request, Response> {
    private static final int FIRST_VERSION_WITH_FENCED_CODE = 2;

    private final InternalTopic offsetsTopic;

    AddOffsetsToTxnHandler(TransactionCoordinator transactions, InternalTopic offsetsTopic) {
        super(transactions);
        this.offsetsTopic = offsetsTopic;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        // A producer asks this before it looks for the group's coordinator, which is what usually creates the topic.
        offsetsTopic.ensureExists(() -> transactions.submit(
                request.transactionalId(),
                (shard, reply) -> add(shard, request, call, reply),
                error -> new Response(0, codeFor(error, call.version(), FIRST_VERSION_WITH_FENCED_CODE)),
                call::reply));
    }

    private void add(TransactionShard shard, Request request, Call<Response> call, Reply<Response> reply) {
        TopicPartition partition = offsetsTopic
                .partitionOf(request.groupId())
                .orElseThrow(() -> new ApiException(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS, null));
        var producer = new Producer(request.producerId(), request.producerEpoch());
        shard.onConnectionUsed(
                request.transactionalId(), producer, call.exchange().connectedAtMs());
        shard.add(request.transactionalId(), producer, Set.of(partition), reply.from(all -> Response.DEFAULT));
    }
}
