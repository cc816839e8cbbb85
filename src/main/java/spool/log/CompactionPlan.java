package spool.log;

import spool.config.TopicConfig;

/**
 * All that a pass needs to know of its log. The owner makes it, and a disk thread reads it.
 *
 * @param limitOffset where the first segment starts that must be left alone: it is active, uncommitted or too young
 * @param removableOffset every replica has compacted up to here, so a tombstone below it has done its work
 * @param producerOffsets the last offsets of the batches that producer state is made of, sorted
 * @param generation tells this pass's files from any other's
 */
record CompactionPlan(
        LogView view,
        TopicConfig config,
        long limitOffset,
        long removableOffset,
        long[] producerOffsets,
        long generation,
        long wallMs) {

    long dirtyOffset() {
        return Math.min(view.dirtyOffset(), limitOffset);
    }
}
