package spool.log;

import java.util.List;
import spool.config.TopicConfig;
import spool.config.TopicSettings;

/** Drops a log's oldest segments once they are past {@code retention.ms} or {@code retention.bytes}. */
public final class Retention {
    private Retention() {}

    /** Call it on the log's owner. Only committed records go, and only in whole segments. */
    public static void enforce(Log log) {
        if (log.view().segments().isEmpty() || log.isCutting() || !appliesTo(log.config())) return;
        long offset = firstKeptOffset(log);
        if (offset > log.view().startOffset()) log.deleteBefore(offset, () -> {});
    }

    public static boolean appliesTo(TopicConfig config) {
        return config.get(TopicSettings.CLEANUP_POLICY).contains("delete");
    }

    private static long firstKeptOffset(Log log) {
        LogView view = log.view();
        List<Segment> segments = view.segments();
        long maxAgeMs = log.config().get(TopicSettings.RETENTION_MS);
        long maxBytes = log.config().get(TopicSettings.RETENTION_BYTES);
        long excessBytes = maxBytes < 0 ? -1 : view.sizeBytes() - maxBytes;
        long offset = view.startOffset();
        for (int i = 0; i < segments.size(); i++) {
            long endOffset = i + 1 < segments.size() ? segments.get(i + 1).baseOffset() : view.endOffset();
            excessBytes -= view.sizeOf(segments.get(i));
            boolean isOld = maxAgeMs >= 0 && ageMs(log, i) > maxAgeMs;
            if (endOffset > log.highWatermark() || !(isOld || excessBytes >= 0)) break;
            offset = endOffset;
        }
        return offset;
    }

    /** Records with no time count from when their segment last could have taken one. File dates play no part. */
    private static long ageMs(Log log, int index) {
        List<Segment> segments = log.view().segments();
        Segment segment = segments.get(index);
        long wallMs = log.spec().owner().wallMs();
        if (segment.maxTimestamp() >= 0) return wallMs - segment.maxTimestamp();
        if (index + 1 < segments.size()) return wallMs - segments.get(index + 1).createdWallMs();
        return Math.max(0, wallMs - segment.createdWallMs())
                - log.config().segments().maxAgeMs();
    }
}
