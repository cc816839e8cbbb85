package spool.log;

import java.nio.ByteBuffer;
import spool.log.LogCheckpoint.SegmentState;

/**
 * Mends a segment's indexes in place, while its log is in use: it builds them again to one side, and copies them over.
 */
final class IndexRepair {
    /** No compaction reaches it, so the staging names are free. */
    private static final long GENERATION = Long.MAX_VALUE;

    private IndexRepair() {}

    /** @param expected what the indexes should be. If the batches give something else, it is they that are damaged */
    static void mend(Segment segment, SegmentState expected, LogFiles files) {
        Segment rebuilt = Segment.stage(files, segment.baseOffset(), GENERATION, 0);
        try {
            var scanner =
                    new BatchScanner(ByteBuffer.allocate(64 * 1024)).over(segment.file(), 0, expected.sizeBytes());
            while (scanner.next()) rebuilt.add(scanner.header(), expected.indexIntervalBytes());
            if (rebuilt.timeIndex().entries() < expected.timeEntries()) rebuilt.seal();
            rebuilt.writeIndexes();
            if (rebuilt.state().indexChecksum() != expected.indexChecksum()) throw segment.damageAt(scanner.position());
            files.unlessGone(() -> {
                // This fails if the segment has been retired, when its names may be another's.
                segment.offsetIndex().file().size();
                segment.offsetIndex().overwriteWith(rebuilt.offsetIndex(), files.disk());
                segment.timeIndex().overwriteWith(rebuilt.timeIndex(), files.disk());
            });
        } finally {
            rebuilt.close();
            files.discardStaged(GENERATION);
        }
    }
}
