package spool.api;

import spool.controller.ProducerIds;
import spool.protocol.ErrorCode;
import spool.protocol.InitProducerId.Request;
import spool.protocol.InitProducerId.Response;
import spool.record.RecordBatch;

/**
 * InitProducerId (key 22): gives an idempotent producer a new id. One that asks for its epoch to be raised gets a new
 * id too, as in Kafka. Transactional ids are not supported.
 */
final class InitProducerIdHandler implements Handler<Request, Response> {
    private final ProducerIds producerIds;

    InitProducerIdHandler(ProducerIds producerIds) {
        this.producerIds = producerIds;
    }

    @Override
    public Dispatch dispatch() {
        return Dispatch.ON_REACTOR;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        boolean hasId = request.producerId() != RecordBatch.NO_PRODUCER_ID;
        boolean hasEpoch = request.producerEpoch() != RecordBatch.NO_PRODUCER_EPOCH;
        if (request.transactionalId() != null || hasId != hasEpoch) {
            call.reply(failure(ErrorCode.INVALID_REQUEST));
            return;
        }
        producerIds.next(id -> call.reply(
                id.isPresent()
                        ? Response.DEFAULT.withProducerId(id.getAsLong())
                        : failure(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS)));
    }

    private static Response failure(ErrorCode error) {
        return Response.DEFAULT.withErrorCode(error).withProducerEpoch(RecordBatch.NO_PRODUCER_EPOCH);
    }
}
