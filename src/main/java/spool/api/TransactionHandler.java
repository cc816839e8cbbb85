package spool.api;

import spool.coordinator.ConnectionFence;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.Message;
import spool.transaction.TransactionCoordinator;

/** A handler whose work is done on a transactional id's shard, so that the reactor only has to pass it on. */
abstract class TransactionHandler<Q extends Message, R extends Message> implements Handler<Q, R> {
    final TransactionCoordinator transactions;

    TransactionHandler(TransactionCoordinator transactions) {
        this.transactions = transactions;
    }

    @Override
    public Dispatch dispatch() {
        return Dispatch.ON_REACTOR;
    }

    /** Before it had a code of its own, fencing was reported as a bad epoch. */
    static ErrorCode codeFor(ApiError error, int version, int firstVersionWithFencedCode) {
        boolean isTooNew = error.code() == ErrorCode.PRODUCER_FENCED && version < firstVersionWithFencedCode;
        return isTooNew ? ErrorCode.INVALID_PRODUCER_EPOCH : error.code();
    }

    static <R extends Message> void replyUnlessReplaced(Call<R> call, R response, ErrorCode error) {
        if (error == ConnectionFence.REPLACED) {
            call.exchange().answerByClosing("its " + call.api() + " may have been meant for an earlier transaction");
        } else {
            call.reply(response);
        }
    }
}
