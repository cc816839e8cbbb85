package spool.api;

import spool.coordinator.Reply;
import spool.protocol.EndTxn.Request;
import spool.protocol.EndTxn.Response;
import spool.protocol.ErrorCode;
import spool.transaction.Producer;
import spool.transaction.TransactionCoordinator;
import spool.transaction.TransactionShard;

/** EndTxn (key 26): commits or aborts. It is answered once the outcome is committed, and the markers follow. */
final class EndTxnHandler extends TransactionHandler<Request, Response> {
    private static final int FIRST_VERSION_WITH_FENCED_CODE = 2;
    private static final int FIRST_VERSION_WITH_NEW_EPOCH = 5;

    EndTxnHandler(TransactionCoordinator transactions) {
        super(transactions);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        transactions.submit(
                request.transactionalId(),
                (shard, reply) -> end(
                        shard,
                        request,
                        call,
                        reply.from(next -> new Response(0, ErrorCode.NONE, next.id(), next.epoch()))),
                error -> Response.DEFAULT.withErrorCode(codeFor(error, call.version(), FIRST_VERSION_WITH_FENCED_CODE)),
                (Response response) -> replyUnlessReplaced(call, response, response.errorCode()));
    }

    private static void end(TransactionShard shard, Request request, Call<Response> call, Reply<Producer> reply) {
        var producer = new Producer(request.producerId(), request.producerEpoch());
        if (call.version() >= FIRST_VERSION_WITH_NEW_EPOCH) {
            shard.endInNewEpoch(request.transactionalId(), producer, request.committed(), reply);
        } else {
            reply.send(shard.endInSameEpoch(
                    request.transactionalId(),
                    producer,
                    request.committed(),
                    call.exchange().connectedAtMs()));
        }
    }
}
