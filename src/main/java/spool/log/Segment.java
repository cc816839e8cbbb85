package spool.log;

import java.io.UncheckedIOException;
import spool.config.TopicConfig;
import spool.log.LogCheckpoint.SegmentState;
import spool.record.RecordBatch;
import spool.runtime.DiskFile;

/**
 * A stretch of a log: one file of batches and its indexes. The log's writer changes it, and any thread reads it.
 */
final class Segment {
    private final long baseOffset;
    private final long generation;
    private final LogFiles files;
    private final SegmentFile file;
    private final Index offsets;
    private final Index times;
    private final Warmth warmth;

    /**
     * What a checkpoint said of the files. Null once the indexes have been checked against it, which a start is spared.
     */
    private volatile SegmentState unchecked;

    private final AbortIndex aborts;

    // Readers use these two only once the segment is full, and learn that from a view that was published afterwards.
    private int sizeBytes;
    private long maxTimestamp;

    private long createdWallMs;
    private long offsetOfMaxTimestamp;
    private int lastIndexedPosition;
    private long lastIndexedTimestamp;
    private int lastIndexIntervalBytes;
    private long indexChecksum;

    /** Takes the state's word for what the files hold. */
    Segment(DiskFile file, LogFiles files, SegmentState state) {
        this(
                files,
                file,
                files.open(state.baseOffset(), LogFiles.OFFSET_INDEX),
                files.open(state.baseOffset(), LogFiles.TIME_INDEX),
                new AbortIndex(
                        state.abortEntries() == 0 ? null : files.open(state.baseOffset(), LogFiles.ABORT_INDEX),
                        state.abortEntries(),
                        () -> files.create(state.baseOffset(), LogFiles.ABORT_INDEX)),
                state);
    }

    private Segment(
            LogFiles files,
            DiskFile file,
            DiskFile offsetFile,
            DiskFile timeFile,
            AbortIndex aborts,
            SegmentState state) {
        this.aborts = aborts;
        this.baseOffset = state.baseOffset();
        this.generation = state.generation();
        this.createdWallMs = state.createdWallMs();
        this.files = files;
        this.file = new SegmentFile(file);
        this.offsets = new Index(offsetFile, Integer.BYTES, state.offsetEntries());
        this.times = new Index(timeFile, Long.BYTES, state.timeEntries());
        this.sizeBytes = state.sizeBytes();
        this.maxTimestamp = state.maxTimestamp();
        this.offsetOfMaxTimestamp = state.offsetOfMaxTimestamp();
        this.lastIndexedPosition = state.lastIndexedPosition();
        this.lastIndexedTimestamp = state.lastIndexedTimestamp();
        this.lastIndexIntervalBytes = state.indexIntervalBytes();
        this.indexChecksum = state.indexChecksum();
        this.warmth = new Warmth(state.sizeBytes());
        this.unchecked = state.offsetEntries() + state.timeEntries() == 0 ? null : state;
    }

    /** A segment that counts nothing in its file yet, with empty indexes. */
    static Segment startOn(DiskFile file, LogFiles files, long baseOffset, long wallMs) {
        return startOn(file, files, baseOffset, wallMs, SegmentState.DEFAULT.generation());
    }

    static Segment startOn(DiskFile file, LogFiles files, long baseOffset, long wallMs, long generation) {
        files.create(baseOffset, LogFiles.OFFSET_INDEX).close();
        files.create(baseOffset, LogFiles.TIME_INDEX).close();
        return new Segment(file, files, emptyState(baseOffset, generation, wallMs));
    }

    private static SegmentState emptyState(long baseOffset, long generation, long createdWallMs) {
        return SegmentState.DEFAULT
                .withBaseOffset(baseOffset)
                .withGeneration(generation)
                .withCreatedWallMs(createdWallMs);
    }

    /** An empty segment for compaction to fill. */
    static Segment stage(LogFiles files, long baseOffset, long generation, long createdWallMs) {
        return new Segment(
                files,
                files.createStaged(baseOffset, LogFiles.LOG, generation),
                files.createStaged(baseOffset, LogFiles.OFFSET_INDEX, generation),
                files.createStaged(baseOffset, LogFiles.TIME_INDEX, generation),
                new AbortIndex(null, 0, () -> files.createStaged(baseOffset, LogFiles.ABORT_INDEX, generation)),
                emptyState(baseOffset, generation, createdWallMs));
    }

    /** A segment that was rolled ahead of need is only as old as its first batch. */
    void startAgeIfEmpty(long wallMs) {
        if (sizeBytes == 0) createdWallMs = wallMs;
    }

    /** Counts a batch as the next in the file. Putting its bytes there is the caller's job. */
    void add(RecordBatch batch, int indexIntervalBytes) {
        noteTimestampOf(batch);
        if (sizeBytes - lastIndexedPosition > indexIntervalBytes) {
            offsets.append(batch.lastOffset() - baseOffset, sizeBytes);
            indexChecksum += Index.checksumOf(batch.lastOffset() - baseOffset, sizeBytes);
            lastIndexIntervalBytes = indexIntervalBytes;
            lastIndexedPosition = sizeBytes;
            indexMaxTimestamp();
        }
        sizeBytes += batch.sizeBytes();
    }

    /** @param aborted by the batch that was just added, or null */
    void noteAborted(AbortedTransaction aborted) {
        if (aborted != null) aborts.append(aborted);
    }

    private void noteTimestampOf(RecordBatch batch) {
        if (batch.maxTimestamp() <= maxTimestamp) return;
        maxTimestamp = batch.maxTimestamp();
        offsetOfMaxTimestamp = batch.lastOffset();
    }

    /**
     * The part of this segment that comes before a batch, under new handles: closing the old ones then stops whoever is
     * still sending the rest. The files are not changed until {@link #cutFiles}.
     */
    Segment before(int position, long offset, BatchScanner scanner) {
        writeIndexes();
        checkIndexes();
        int offsetEntries = offsets.countBelow(position);
        int timeEntries = times.countBelow((int) (offset - baseOffset));
        SegmentState state = state().withSizeBytes(position)
                .withOffsetEntries(offsetEntries)
                .withIndexChecksum(offsets.checksumOfFirst(offsetEntries) + times.checksumOfFirst(timeEntries))
                .withTimeEntries(timeEntries)
                .withAbortEntries(aborts.countBefore(offset))
                .withLastIndexedPosition(positionBefore(offset, position - 1))
                .withLastIndexedTimestamp(timeEntries == 0 ? RecordBatch.NO_TIMESTAMP : times.keyOf(timeEntries - 1));
        var kept = new Segment(files.open(baseOffset, LogFiles.LOG), files, state);
        if (offsetOfMaxTimestamp >= offset) {
            kept.maxTimestamp = RecordBatch.NO_TIMESTAMP;
            kept.offsetOfMaxTimestamp = SegmentState.DEFAULT.offsetOfMaxTimestamp();
            scanner.over(file, kept.positionBeforeTime(state.lastIndexedTimestamp()), position);
            while (scanner.next()) kept.noteTimestampOf(scanner.header());
        }
        return kept;
    }

    void cutFiles() {
        file.truncate(sizeBytes);
        file.flush();
        offsets.eraseBeyondEntries();
        times.eraseBeyondEntries();
        if (aborts.entries() == 0) files.deleteIfThere(baseOffset, LogFiles.ABORT_INDEX);
        aborts.trim(files.disk());
    }

    private void indexMaxTimestamp() {
        if (maxTimestamp <= lastIndexedTimestamp) return;
        times.append(maxTimestamp, (int) (offsetOfMaxTimestamp - baseOffset));
        indexChecksum += Index.checksumOf(maxTimestamp, (int) (offsetOfMaxTimestamp - baseOffset));
        lastIndexedTimestamp = maxTimestamp;
    }

    boolean hasRoomFor(RecordBatch batch, TopicConfig.Segments limits) {
        return (long) sizeBytes + batch.sizeBytes() <= limits.maxBytes()
                && Math.max(offsets.sizeBytes(), times.sizeBytes()) < limits.maxIndexBytes()
                && batch.lastOffset() - baseOffset <= Integer.MAX_VALUE;
    }

    /** Nothing more will be added. As in Kafka, the time index ends with the segment's latest timestamp. */
    void seal() {
        indexMaxTimestamp();
        writeIndexes();
    }

    void writeIndexes() {
        offsets.writeTail();
        times.writeTail();
    }

    void flush() {
        file.flush();
        offsets.file().flush();
        times.file().flush();
        aborts.file().ifPresent(DiskFile::flush);
    }

    SegmentState state() {
        return new SegmentState(
                baseOffset,
                sizeBytes,
                offsets.entries(),
                times.entries(),
                lastIndexedPosition,
                lastIndexedTimestamp,
                maxTimestamp,
                offsetOfMaxTimestamp,
                createdWallMs,
                lastIndexIntervalBytes,
                indexChecksum,
                generation,
                aborts.entries());
    }

    /** Where some batch starts that is not past either limit, and is at most an index interval short of one. */
    int positionBefore(long offset, int maxPosition) {
        checkIndexes();
        return Math.max(0, offsets.lastValueWithin(offset - baseOffset, maxPosition));
    }

    /** Where some batch starts before which every record is older than this. */
    int positionBeforeTime(long timestamp) {
        checkIndexes();
        int relativeOffset = times.lastValueWithin(timestamp - 1, Integer.MAX_VALUE);
        return relativeOffset == Index.NOT_FOUND ? 0 : positionBefore(baseOffset + relativeOffset, Integer.MAX_VALUE);
    }

    /** A wrong entry could send a reader past records. The first call reads both indexes, and mends them if need be. */
    void checkIndexes() {
        if (areIndexesChecked()) return;
        synchronized (this) {
            if (areIndexesChecked()) return;
            long found =
                    offsets.checksumOfFirst(unchecked.offsetEntries()) + times.checksumOfFirst(unchecked.timeEntries());
            if (found != unchecked.indexChecksum()) IndexRepair.mend(this, unchecked, files);
            unchecked = null;
        }
    }

    boolean areIndexesChecked() {
        return unchecked == null;
    }

    Warmth warmth() {
        return warmth;
    }

    /** Tells the log, and returns what to throw at whoever was reading. */
    UncheckedIOException damageAt(long position) {
        UncheckedIOException damage = DamageException.at(file.path(), "position " + position);
        files.reportDamage(this, damage.getMessage());
        return damage;
    }

    long baseOffset() {
        return baseOffset;
    }

    int sizeBytes() {
        return sizeBytes;
    }

    long maxTimestamp() {
        return maxTimestamp;
    }

    long createdWallMs() {
        return createdWallMs;
    }

    long generation() {
        return generation;
    }

    SegmentFile file() {
        return file;
    }

    Index offsetIndex() {
        return offsets;
    }

    Index timeIndex() {
        return times;
    }

    AbortIndex abortIndex() {
        return aborts;
    }

    void close() {
        file.close();
        offsets.file().close();
        times.file().close();
        aborts.file().ifPresent(DiskFile::close);
    }
}
