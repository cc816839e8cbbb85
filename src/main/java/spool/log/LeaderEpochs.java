package spool.log;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import spool.log.LogCheckpoint.EpochStart;
import spool.record.RecordBatch;

/** Where each leader's records begin in a log. Comparing these tells where two logs part ways (KIP-101). */
public record LeaderEpochs(List<EpochStart> starts) {
    static final LeaderEpochs NONE = new LeaderEpochs(List.of());

    /** An epoch, and the offset after its last record. */
    public record End(int epoch, long offset) {}

    public int latest() {
        return starts.isEmpty()
                ? RecordBatch.NO_LEADER_EPOCH
                : starts.get(starts.size() - 1).epoch();
    }

    public int epochAt(long offset) {
        for (int i = starts.size() - 1; i >= 0; i--) {
            if (starts.get(i).startOffset() <= offset) return starts.get(i).epoch();
        }
        return RecordBatch.NO_LEADER_EPOCH;
    }

    /** The latest epoch in this log that is no later than the one given. If there is none, the one given. */
    public End endOf(int epoch, long logEndOffset) {
        long endOffset = logEndOffset;
        for (int i = starts.size() - 1; i >= 0; i--) {
            if (starts.get(i).epoch() <= epoch) return new End(starts.get(i).epoch(), endOffset);
            endOffset = starts.get(i).startOffset();
        }
        return new End(epoch, endOffset);
    }

    LeaderEpochs before(long offset) {
        return new LeaderEpochs(
                starts.stream().filter(start -> start.startOffset() < offset).toList());
    }

    LeaderEpochs after(RecordBatch batch) {
        if (batch.leaderEpoch() == latest()) return this;
        var longer = new ArrayList<>(starts);
        longer.add(new EpochStart(batch.leaderEpoch(), batch.baseOffset()));
        return new LeaderEpochs(Collections.unmodifiableList(longer));
    }
}
