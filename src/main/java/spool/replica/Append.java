package spool.replica;

import java.util.function.Consumer;
import spool.config.TopicConfig;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.RecordBatch;

/** A batch that somebody wants in a partition, and the way to tell them how it went. */
public interface Append {
    /** Where the batch went. The time is -1 unless the topic stamps the broker's. */
    record Stored(long baseOffset, long logAppendTimeMs, long logStartOffset) {}

    /** Checks the batch, if it is a client's, and returns what to store. May throw an {@link ApiException}. */
    RecordBatch batch(Worker worker, TopicConfig config);

    /**
     * Asks the coordinator of a transactional batch for a marker, like an {@link Enlistment}. Only clients send those.
     */
    default void enlist(RecordBatch batch, Consumer<ErrorCode> onAnswer) {
        throw new UnsupportedOperationException("This append is in no transaction");
    }

    /** Keeps the batch's buffer beyond this turn, until the end of the turn in which the result is run. */
    default Runnable retainBuffer() {
        return () -> {};
    }

    Acks acks();

    int timeoutMs();

    /** One of these two is called once, on the partition's worker. */
    void onStored(Stored stored);

    void onRefused(ApiException reason);
}
