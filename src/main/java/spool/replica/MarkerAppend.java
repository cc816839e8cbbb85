package spool.replica;

import java.util.function.Consumer;
import spool.config.TopicConfig;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.Marker;
import spool.record.RecordBatch;

/** A marker's way into a log. It is answered once it is committed.
 *
 * @param marker null for a repeat, which only waits for the first to be committed
 */
record MarkerAppend(Marker marker, Consumer<ErrorCode> onDone) implements Append {
    /** Less than a coordinator waits for an answer, so that one slow partition does not cost it a connection. */
    private static final int TIMEOUT_MS = 4000;

    @Override
    public RecordBatch batch(Worker worker, TopicConfig config) {
        return marker.toBatch(worker.loop().wallMs());
    }

    @Override
    public Acks acks() {
        return Acks.ALL;
    }

    @Override
    public int timeoutMs() {
        return TIMEOUT_MS;
    }

    @Override
    public void onStored(Stored stored) {
        onDone.accept(ErrorCode.NONE);
    }

    @Override
    public void onRefused(ApiException reason) {
        onDone.accept(reason.error().code());
    }
}
