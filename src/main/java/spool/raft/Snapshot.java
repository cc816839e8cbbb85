package spool.raft;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import spool.protocol.TypedMessage;
import spool.raft.QuorumMessage.SnapshotPart;
import spool.raft.QuorumRecord.SnapshotEnded;
import spool.raft.QuorumRecord.VoterSet;
import spool.record.BatchBuilder;
import spool.record.MalformedBatchException;
import spool.record.RecordBatch;

/**
 * The state as of one offset, which stands in for the log below it. It is record batches, like the log: the listener's
 * records, and then a control batch, which says where it ends and so shows that it is whole.
 */
record Snapshot(long endOffset, int lastEpoch, VoterSet voters, byte[] bytes) {
    static final String FILE_NAME = "metadata.snapshot";
    private static final int PART_BYTES = 1024 * 1024;

    static Snapshot of(
            long endOffset, int lastEpoch, VoterSet voters, List<? extends TypedMessage> records, long wallMs) {
        var batches = new ArrayList<RecordBatch>();
        for (int next = 0; next < records.size(); ) {
            var batch = new BatchBuilder();
            while (next < records.size() && batch.sizeBytes() < PART_BYTES) {
                batch.add(wallMs, null, records.get(next++).encode());
            }
            batches.add(batch.build());
        }
        batches.add(new BatchBuilder()
                .control()
                .add(wallMs, null, voters.encode())
                .add(wallMs, null, new SnapshotEnded(endOffset, lastEpoch).encode())
                .build());
        var bytes = ByteBuffer.allocate(
                batches.stream().mapToInt(RecordBatch::sizeBytes).sum());
        long offset = 0;
        for (RecordBatch batch : batches) {
            batch.placeAt(offset, lastEpoch);
            offset = batch.nextOffset();
            bytes.put(batch.bytes());
        }
        return new Snapshot(endOffset, lastEpoch, voters, bytes.array());
    }

    /** Empty if the bytes are damaged. */
    static Optional<Snapshot> parse(byte[] bytes) {
        try {
            List<RecordBatch> batches = RecordBatch.split(ByteBuffer.wrap(bytes));
            if (batches.isEmpty() || !batches.stream().allMatch(RecordBatch::checksumMatches)) return Optional.empty();
            List<QuorumRecord> last = QuorumLog.ownRecordsIn(batches.get(batches.size() - 1));
            if (last.size() == 2
                    && last.get(0) instanceof VoterSet voters
                    && last.get(1) instanceof SnapshotEnded end) {
                return Optional.of(new Snapshot(end.endOffset(), end.lastEpoch(), voters, bytes));
            }
            return Optional.empty();
        } catch (MalformedBatchException e) {
            return Optional.empty();
        }
    }

    List<RecordBatch> batches() {
        return RecordBatch.split(ByteBuffer.wrap(bytes));
    }

    /** What comes next, for a node that has this much of some snapshot. */
    SnapshotPart part(long theirEndOffset, int theirBytes) {
        int position = theirEndOffset == endOffset && theirBytes > 0 && theirBytes < bytes.length ? theirBytes : 0;
        int end = Math.min(bytes.length, position + PART_BYTES);
        return new SnapshotPart(endOffset, bytes.length, position, Arrays.copyOfRange(bytes, position, end));
    }
}
