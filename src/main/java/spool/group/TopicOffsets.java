package spool.group;

import java.util.Arrays;
import java.util.UUID;
import spool.group.GroupValue.CommittedOffset;

/**
 * One group's offsets in one topic. They lie in arrays, sorted by partition: an object for each would take four times
 * the memory, and the collector's copying of them would be most of the time that a million take to load.
 */
final class TopicOffsets {
    static final long NO_EXPIRY = -1;

    // The words of one partition's row.
    private static final int OFFSET = 0;
    private static final int LEADER_EPOCH = 1;
    private static final int COMMIT_TIME = 2;
    private static final int EXPIRE_TIME = 3;
    private static final int WORDS = 4;

    private UUID topicId;
    private int size;
    private int[] partitions = new int[1];
    private long[] rows = new long[WORDS];
    private String[] metadata = new String[1];

    /** Null only between the records of one batch. */
    UUID topicId() {
        return topicId;
    }

    void setTopicId(UUID id) {
        topicId = id;
    }

    int size() {
        return size;
    }

    boolean isVacant() {
        return size == 0 && topicId == null;
    }

    /** A copy, in order. */
    int[] partitions() {
        return Arrays.copyOf(partitions, size);
    }

    /** Null if there is none. */
    CommittedOffset get(int partition) {
        int index = indexOf(partition);
        if (index < 0) return null;
        int row = index * WORDS;
        return new CommittedOffset(
                rows[row + OFFSET],
                (int) rows[row + LEADER_EPOCH],
                metadata[index],
                rows[row + COMMIT_TIME],
                rows[row + EXPIRE_TIME]);
    }

    void put(int partition, CommittedOffset offset) {
        int index = indexOf(partition);
        if (index < 0) {
            index = -index - 1;
            if (size == partitions.length) grow();
            shift(index, 1);
            partitions[index] = partition;
        }
        int row = index * WORDS;
        rows[row + OFFSET] = offset.offset();
        rows[row + LEADER_EPOCH] = offset.leaderEpoch();
        rows[row + COMMIT_TIME] = offset.commitWallMs();
        rows[row + EXPIRE_TIME] = offset.expireWallMs();
        metadata[index] =
                offset.metadata().isEmpty() ? "" : offset.metadata(); // Nearly all share the one empty string.
    }

    void remove(int partition) {
        int index = indexOf(partition);
        if (index < 0) return;
        shift(index + 1, -1);
        metadata[size] = null;
    }

    private int indexOf(int partition) {
        return Arrays.binarySearch(partitions, 0, size, partition);
    }

    private void shift(int from, int by) {
        int count = size - from;
        size += by;
        if (count == 0) return;
        System.arraycopy(partitions, from, partitions, from + by, count);
        System.arraycopy(metadata, from, metadata, from + by, count);
        System.arraycopy(rows, from * WORDS, rows, (from + by) * WORDS, count * WORDS);
    }

    private void grow() {
        partitions = Arrays.copyOf(partitions, 2 * size);
        metadata = Arrays.copyOf(metadata, 2 * size);
        rows = Arrays.copyOf(rows, 2 * size * WORDS);
    }
}
