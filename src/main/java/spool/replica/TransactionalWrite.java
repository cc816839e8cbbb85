package spool.replica;

import java.util.function.Consumer;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.RecordBatch;

/** A transaction's batch on its way through a leader's {@link TransactionGate}. */
final class TransactionalWrite implements TransactionGate.Write {
    private final LeaderReplica leader;
    private final Append append;
    private final RecordBatch batch;
    private final Runnable releaseBuffer;

    TransactionalWrite(LeaderReplica leader, Append append, RecordBatch batch) {
        this.leader = leader;
        this.append = append;
        this.batch = batch;
        this.releaseBuffer = append.retainBuffer();
    }

    @Override
    public boolean opensTransaction() {
        return leader.wouldOpenTransaction(batch);
    }

    @Override
    public void enlist(Consumer<ErrorCode> onAnswer) {
        append.enlist(batch, onAnswer);
    }

    @Override
    public void proceed() {
        try {
            leader.store(append, batch);
        } catch (ApiException reason) {
            append.onRefused(reason);
        }
        releaseBuffer.run();
    }

    @Override
    public void refuse(ErrorCode error) {
        append.onRefused(new ApiException(error, null));
        releaseBuffer.run();
    }
}
