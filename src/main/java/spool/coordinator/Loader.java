package spool.coordinator;

import java.io.UncheckedIOException;
import java.util.List;
import spool.compress.Compression;
import spool.log.LogReader;
import spool.log.LogView;
import spool.protocol.TypedMessage;
import spool.record.RecordBatch;
import spool.record.RecordCursor;
import spool.replica.Replica;
import spool.replica.ReplicaView;

/** Replays a shard's whole log into a state that nobody else can see yet. It reads through views, from any thread. */
final class Loader<K extends TypedMessage, V extends TypedMessage> {
    private final Replica replica;
    private final int leaderEpoch;
    private final RecordFormat<K, V> format;
    private final StateMachine<K, V> state;
    private final long endOffset;
    private long nextOffset;
    private long recordCount;

    Loader(Replica replica, int leaderEpoch, RecordFormat<K, V> format, StateMachine<K, V> state) {
        this.replica = replica;
        this.leaderEpoch = leaderEpoch;
        this.format = format;
        this.state = state;
        LogView log = replica.view().log();
        // Past the high watermark, which may lag: a leader truncates nothing, so all that it has will be committed.
        this.endOffset = log.endOffset();
        this.nextOffset = log.startOffset();
    }

    boolean hasNothingToRead() {
        return nextOffset >= endOffset;
    }

    /** Returns false if the replica stopped leading first. */
    boolean run() {
        var reader = new LogReader();
        while (!hasNothingToRead()) {
            ReplicaView view = replica.view();
            if (!Seat.leadsIn(view, leaderEpoch)) return false;
            try {
                List<RecordBatch> batches = reader.readBatches(view.log(), nextOffset, endOffset);
                for (RecordBatch batch : batches) replay(batch, reader.compression());
                nextOffset = batches.isEmpty()
                        ? endOffset
                        : batches.get(batches.size() - 1).nextOffset();
            } catch (UncheckedIOException e) {
                // Compaction may have replaced the segment under this view. If so, the next view has the new one.
                if (replica.view().log() == view.log()) throw e;
            }
        }
        return true;
    }

    private void replay(RecordBatch batch, Compression compression) {
        if (batch.isControl()) return;
        for (RecordCursor record = batch.records(compression); record.next(); recordCount++) {
            format.replay(record.key(), record.value(), state);
        }
    }

    long endOffset() {
        return endOffset;
    }

    long recordCount() {
        return recordCount;
    }
}
