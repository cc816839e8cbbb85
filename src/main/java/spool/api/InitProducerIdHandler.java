package spool.api;

import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.controller.ProducerIds;
import spool.protocol.ErrorCode;
import spool.protocol.InitProducerId.Request;
import spool.protocol.InitProducerId.Response;
import spool.record.RecordBatch;
import spool.transaction.Producer;
import spool.transaction.TransactionCoordinator;

/**
 * InitProducerId (key 22): gives a producer its id and epoch. One with a transactional id takes over that id's; any
 * other gets a new id, even if it only asks for its epoch to be raised, as in Kafka.
 */
final class InitProducerIdHandler extends TransactionHandler<Request, Response> {
    private static final int FIRST_VERSION_WITH_FENCED_CODE = 4;

    private final ProducerIds producerIds;
    private final int maxTimeoutMs;

    InitProducerIdHandler(TransactionCoordinator transactions, ProducerIds producerIds, BrokerConfig config) {
        super(transactions);
        this.producerIds = producerIds;
        this.maxTimeoutMs = config.get(BrokerSettings.TRANSACTION_MAX_TIMEOUT_MS);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        String name = request.transactionalId();
        int timeoutMs = request.transactionTimeoutMs();
        boolean hasId = request.producerId() != RecordBatch.NO_PRODUCER_ID;
        boolean hasEpoch = request.producerEpoch() != RecordBatch.NO_PRODUCER_EPOCH;
        if (hasId != hasEpoch || "".equals(name)) {
            call.reply(failure(ErrorCode.INVALID_REQUEST));
        } else if (name == null) {
            producerIds.next(id -> call.reply(
                    id.isPresent()
                            ? success(new Producer(id.getAsLong(), 0))
                            : failure(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS)));
        } else if (timeoutMs <= 0 || timeoutMs > maxTimeoutMs) {
            call.reply(failure(ErrorCode.INVALID_TRANSACTION_TIMEOUT));
        } else {
            var asker = new Producer(request.producerId(), request.producerEpoch());
            transactions.submit(
                    name,
                    (shard, reply) -> shard.init(name, timeoutMs, asker, reply.from(InitProducerIdHandler::success)),
                    error -> failure(codeFor(error, call.version(), FIRST_VERSION_WITH_FENCED_CODE)),
                    call::reply);
        }
    }

    private static Response success(Producer producer) {
        return new Response(0, ErrorCode.NONE, producer.id(), producer.epoch());
    }

    static Response failure(ErrorCode error) {
        return success(Producer.NONE).withErrorCode(error);
    }
}
