package spool.log;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What is known about which parts of a segment can be sent as they are. The log's writer notes appends, and any thread
 * may ask.
 *
 * <p>A range is <i>verified</i> if this process wrote it, or has checked it since it last came from the device. It is
 * <i>fresh</i> if it was written so lately that there is no need to ask the system whether it is still in memory.
 */
final class Warmth {
    private static final long FRESH_MS = 5000;
    private static final int FRESH_BYTES = 32 << 20;

    private final TreeMap<Integer, Integer> verifiedEnds = new TreeMap<>(); // By start. Guarded by this object's lock.

    // What is fresh is everything since the mark before last, so it is between one and two periods old.
    private volatile long freshOffset = Long.MAX_VALUE;
    private volatile long markWallMs = Long.MIN_VALUE / 2;
    private long markOffset;
    private int markPosition;

    /** @param foundBytes what the file held before this process wrote to it */
    Warmth(int foundBytes) {
        verifiedEnds.put(foundBytes, Integer.MAX_VALUE);
    }

    void onAppend(long offset, int position, long wallMs) {
        if (Math.abs(wallMs - markWallMs) <= FRESH_MS && position - markPosition <= FRESH_BYTES) return;
        freshOffset = isRecent(wallMs) ? markOffset : offset;
        markOffset = offset;
        markPosition = position;
        markWallMs = wallMs;
    }

    boolean isFresh(long offset, long wallMs) {
        return offset >= freshOffset && isRecent(wallMs);
    }

    private boolean isRecent(long wallMs) {
        return Math.abs(wallMs - markWallMs) <= 2 * FRESH_MS;
    }

    synchronized boolean isVerified(int from, int to) {
        Map.Entry<Integer, Integer> range = verifiedEnds.floorEntry(from);
        return range != null && range.getValue() >= to;
    }

    synchronized void onVerified(int from, int to) {
        Map.Entry<Integer, Integer> before = verifiedEnds.floorEntry(from);
        int start = before != null && before.getValue() >= from ? before.getKey() : from;
        SortedMap<Integer, Integer> touched = verifiedEnds.subMap(start, true, to, true);
        int end = touched.isEmpty() ? to : Math.max(to, touched.get(touched.lastKey()));
        touched.clear();
        verifiedEnds.put(start, end);
    }

    /** Some of the file has left memory. The system reads ahead, so any of it may come back without being asked for. */
    synchronized void onEvicted(int sizeBytes) {
        verifiedEnds.clear();
        verifiedEnds.put(sizeBytes, Integer.MAX_VALUE);
    }
}
