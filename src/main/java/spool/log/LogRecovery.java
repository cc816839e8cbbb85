package spool.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import spool.log.LogCheckpoint.SegmentState;
import spool.record.RecordBatch;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/**
 * Brings one log back after a stop of any kind: takes its state from the checkpoint, puts the journal's bytes back in
 * its segments, and reads on from the checkpoint for as long as the batches are whole.
 */
final class LogRecovery {
    /** The files lack something that was durable. Cutting there would lose acknowledged records. */
    static final class Unsound extends Exception {
        private static final long serialVersionUID = 1L;

        Unsound(String message) {
            super(message);
        }

        Unsound(DiskFile file, long position) {
            this(file.path() + " is damaged at position " + position);
        }
    }

    private final LogSpec spec;
    private final LogFiles files;
    private final Disk disk;
    private final LogCheckpoint checkpoint;
    private final long wallMs;
    private final NavigableMap<Long, DiskFile> segmentFiles = new TreeMap<>(); // By base offset.
    private final SortedSet<Long> indexed = new TreeSet<>(); // A power cut may leave an index without its segment.
    private long durableOffset;
    private LogCheckpoint toSave;
    private String tornTail;
    private boolean hasDirectory;
    private final boolean isRebuilt;
    private final boolean isMarkedDamaged;

    /**
     * @param listed the names in its directory, or null if it has none of its own
     * @param isRebuilt whether no checkpoint describes the files, which must then be read from start to end
     */
    LogRecovery(
            LogSpec spec,
            LogFiles files,
            LogCheckpoint checkpoint,
            List<String> listed,
            boolean isRebuilt,
            long wallMs) {
        this.isRebuilt = isRebuilt;
        this.spec = spec;
        this.files = files;
        this.disk = files.disk();
        this.checkpoint = checkpoint;
        this.hasDirectory = listed != null;
        this.isMarkedDamaged = hasDirectory && listed.contains(LogFiles.DAMAGED);
        this.wallMs = wallMs;
        this.durableOffset = checkpoint.durableOffset();
        if (!hasDirectory) return;
        List<String> names = files.settle(listed, checkpoint.segments()) ? disk.list(files.directory()) : listed;
        indexed.addAll(LogFiles.baseOffsetsAmong(names, LogFiles.OFFSET_INDEX));
        indexed.addAll(LogFiles.baseOffsetsAmong(names, LogFiles.TIME_INDEX));
        var staleAbortIndexes = new TreeSet<>(LogFiles.baseOffsetsAmong(names, LogFiles.ABORT_INDEX));
        for (SegmentState state : checkpoint.segments()) {
            if (state.abortEntries() > 0) staleAbortIndexes.remove(state.baseOffset());
        }
        staleAbortIndexes.forEach(baseOffset -> files.deleteIfThere(baseOffset, LogFiles.ABORT_INDEX));
        for (long baseOffset : LogFiles.segmentsAmong(names)) {
            segmentFiles.put(baseOffset, files.open(baseOffset, LogFiles.LOG));
        }
    }

    LogSpec spec() {
        return spec;
    }

    /** Only ever restores bytes; it never cuts. */
    void restore(Journal.Entry entry) {
        if (isRebuilt || entry.endOffset() <= checkpoint.endOffset() || entry.sequence() < checkpoint.journalFrom()) {
            return;
        }
        if (!hasDirectory) files.createDirectory(spec.id().topicId());
        hasDirectory = true;
        segmentFiles
                .computeIfAbsent(entry.segmentBaseOffset(), base -> files.create(base, LogFiles.LOG))
                .write(entry.position(), entry.bytes());
        durableOffset = Math.max(durableOffset, entry.endOffset());
    }

    /** May wait for the device. */
    Log finish(BatchScanner scanner, Committer committer) throws Unsound {
        if (isMarkedDamaged) {
            throw new Unsound(new String(disk.readAll(files.damageFile()), UTF_8).strip());
        }
        if (isRebuilt) return rebuild(scanner, committer);
        var contents = new LogContents(spec.id(), checkpoint, checkpointedSegments(scanner));
        Segment last = contents.activeSegment();
        boolean isWhole = last == null || readOn(contents, scanner);
        for (long baseOffset : segmentFiles
                .tailMap(last == null ? -1 : last.baseOffset(), false)
                .keySet()) {
            if (!isWhole || baseOffset != contents.endOffset()) break;
            contents.roll(Segment.startOn(segmentFiles.get(baseOffset), files, baseOffset, wallMs));
            isWhole = readOn(contents, scanner);
        }
        if (contents.endOffset() < durableOffset) throw endsEarly(contents);

        keepOnly(contents.view().segments());
        var flusher = new LogFlusher(files, checkpoint);
        if (contents.endOffset() > durableOffset) flusher.flushBatches(contents.view());
        if (contents.activeSegment() != null) files.mendEpochs(contents.epochs());
        return new Log(spec, flusher, contents, committer, checkpoint.journalFrom());
    }

    /** With nothing to say what was durable, everything is taken to have been. */
    private Log rebuild(BatchScanner scanner, Committer committer) throws Unsound {
        long startOffset = segmentFiles.isEmpty() ? 0 : segmentFiles.firstKey();
        var contents = new LogContents(spec.id(), LogContents.emptyAt(startOffset), List.of());
        for (long baseOffset : segmentFiles.keySet()) {
            DiskFile file = segmentFiles.get(baseOffset);
            if (!skipGapTo(baseOffset, contents)) {
                throw new Unsound(file.path() + " does not follow the segment before it, which ends at offset "
                        + contents.endOffset());
            }
            contents.roll(Segment.startOn(file, files, baseOffset, wallMs));
            scanner.over(file, 0, file.size());
            while (scanner.next()
                    && (contents.isFollowedBy(scanner.batch())
                            || contents.isSound(scanner.header())
                                    && skipGapTo(scanner.header().baseOffset(), contents))) {
                contents.add(scanner.header(), spec.config().segments().indexIntervalBytes(), wallMs);
            }
            if (scanner.position() != file.size()) {
                throw new Unsound(file, scanner.position());
            }
        }
        if (disk.exists(files.salvagedFile())) {
            long formerStart = Long.parseLong(new String(disk.readAll(files.salvagedFile()), UTF_8));
            contents.setHighWatermark(Math.max(startOffset, Math.min(formerStart, contents.endOffset())));
            contents.startAt(contents.highWatermark());
        }
        keepOnly(contents.view().segments());
        LogCheckpoint rebuilt = contents.checkpoint();
        var flusher = new LogFlusher(files, LogCheckpoint.DEFAULT);
        flusher.flushAll(new Log.Snapshot(contents.view(), rebuilt));
        if (contents.activeSegment() != null) files.mendEpochs(contents.epochs());
        toSave = rebuilt;
        return new Log(spec, flusher, contents, committer, 0);
    }

    /** Only compaction and a salvage leave gaps. */
    private boolean skipGapTo(long offset, LogContents contents) {
        boolean mayHaveGaps = spec.config().appends().isCompacted() || disk.exists(files.salvagedFile());
        if (offset > contents.endOffset() && mayHaveGaps) contents.skipTo(offset);
        return offset == contents.endOffset();
    }

    /** A log that holds nothing and says why. Its files stay as they are, but for a note of the damage. */
    Log abandon(String reason, Committer committer) {
        for (DiskFile file : segmentFiles.values()) {
            file.flush();
            file.close();
        }
        files.writeDamage(reason);
        // Where it should end must be remembered once the journal has moved on.
        if (!isRebuilt) {
            toSave = checkpoint
                    .withTopicId(spec.id().topicId())
                    .withPartition(spec.id().partition())
                    .withDurableOffset(durableOffset);
        }
        Log log = LogStore.emptyLog(spec, files, committer);
        log.contents().setAddedInEpoch(checkpoint.addedInEpoch());
        return log.withDamage(new Damage(reason, durableOffset));
    }

    /** A checkpoint that has to be saved before the log is used, if there is one. */
    Optional<LogCheckpoint> toSave() {
        return Optional.ofNullable(toSave);
    }

    /** What was cut, if anything. */
    Optional<String> tornTail() {
        return Optional.ofNullable(tornTail);
    }

    /** Its checkpoint is durable. */
    void onSaved() {
        if (!isRebuilt || !disk.exists(files.salvagedFile())) return;
        disk.delete(files.salvagedFile());
        disk.flushDirectory(files.directory());
    }

    private List<Segment> checkpointedSegments(BatchScanner scanner) throws Unsound {
        var segments = new ArrayList<Segment>();
        boolean hasEveryAbort = true;
        for (SegmentState state : checkpoint.segments()) {
            DiskFile file = segmentFiles.get(state.baseOffset());
            if (file == null) throw new Unsound(files.segmentFile(state.baseOffset(), LogFiles.LOG) + " is missing");
            if (file.size() < state.sizeBytes()) {
                throw new Unsound(
                        file.path() + " has " + file.size() + " bytes, but " + state.sizeBytes() + " were flushed");
            }
            var segment = new Segment(file, files, state);
            boolean isIndexed = trimIndexes(segment);
            hasEveryAbort &= state.abortEntries() == 0
                    || isIndexed && segment.abortIndex().trim(disk);
            segments.add(isIndexed ? segment : reindex(state, file, scanner));
        }
        if (!hasEveryAbort) reindexAborts(segments, scanner);
        return segments;
    }

    /** A transaction may begin any number of segments before its marker, so this reads them all. */
    private void reindexAborts(List<Segment> segments, BatchScanner scanner) throws Unsound {
        var transactions = new LogTransactions(List.of(), 0);
        for (Segment segment : segments) {
            segment.abortIndex().clear();
            scanner.over(segment.file(), 0, segment.sizeBytes());
            while (scanner.next()) {
                if (!scanner.header().isTransactional()) continue;
                RecordBatch batch = scanner.header().isControl() ? scanner.batch() : scanner.header();
                if (batch.isControl() && !batch.checksumMatches()) break;
                segment.noteAborted(transactions.record(batch, wallMs, batch.nextOffset()));
                transactions.onHighWatermark(batch.nextOffset());
            }
            if (scanner.position() != segment.sizeBytes()) {
                throw new Unsound(segment.file(), scanner.position());
            }
            segment.flush();
        }
    }

    /** Drops the entries that came after the checkpoint, which may be torn. False if some before it are gone. */
    private boolean trimIndexes(Segment segment) {
        for (Index index : List.of(segment.offsetIndex(), segment.timeIndex())) {
            if (!FileRanges.trim(disk, index.file(), index.sizeBytes())) return false;
        }
        return true;
    }

    private Segment reindex(SegmentState state, DiskFile file, BatchScanner scanner) throws Unsound {
        // Were its generation forgotten, the next pass would stage files under names that this checkpoint commits.
        var segment = Segment.startOn(file, files, state.baseOffset(), state.createdWallMs(), state.generation());
        scanner.over(file, 0, state.sizeBytes());
        while (scanner.next()) {
            segment.add(scanner.header(), spec.config().segments().indexIntervalBytes());
        }
        if (segment.sizeBytes() != state.sizeBytes()) {
            throw new Unsound(file, segment.sizeBytes());
        }
        // The last one will grow, and should get the entries that it would have had.
        if (state != checkpoint.segments().get(checkpoint.segments().size() - 1)) segment.seal();
        segment.warmth().onEvicted(state.sizeBytes()); // Only the headers have been read.
        segment.writeIndexes();
        segment.flush();
        disk.flushDirectory(files.directory());
        return segment;
    }

    /** Adds the batches that follow in the active segment, and returns whether they reach the end of its file. */
    private boolean readOn(LogContents contents, BatchScanner scanner) {
        DiskFile file = contents.activeSegment().file();
        long size = file.size();
        scanner.over(file, contents.activeSegment().sizeBytes(), size);
        while (scanner.next() && contents.isFollowedBy(scanner.batch())) {
            RecordBatch batch = scanner.header();
            // If its flush failed, the system shows these bytes but will never write them unless asked anew.
            if (batch.nextOffset() > durableOffset) file.write(scanner.position(), batch.bytes());
            contents.add(batch, spec.config().segments().indexIntervalBytes(), wallMs);
        }
        return scanner.position() == size;
    }

    private Unsound endsEarly(LogContents contents) {
        Segment last = contents.activeSegment();
        String where = last == null
                ? files.directory() + " is empty"
                : last.file().path() + " is damaged at position " + last.sizeBytes();
        return new Unsound(where + " (offset " + contents.endOffset() + "), but records up to offset " + durableOffset
                + " were flushed");
    }

    /** Durably, or a second power cut could bring the torn tail back behind newer batches. */
    private void keepOnly(List<Segment> segments) {
        Segment last = segments.isEmpty() ? null : segments.get(segments.size() - 1);
        if (last != null && last.file().size() > last.sizeBytes()) {
            tornTail = (last.file().size() - last.sizeBytes()) + " bytes at position " + last.sizeBytes() + " of "
                    + last.file().path();
            last.file().truncate(last.sizeBytes());
            last.file().flush();
        }
        var others = new TreeMap<>(segmentFiles);
        for (Segment kept : segments) others.remove(kept.baseOffset());
        others.forEach((baseOffset, file) -> {
            file.close();
            files.deleteSegment(baseOffset);
        });
        for (Segment kept : segments) indexed.remove(kept.baseOffset());
        indexed.forEach(files::deleteSegment);
        if (last == null && hasDirectory) {
            files.deleteDirectory();
        } else if (!others.isEmpty()) {
            disk.flushDirectory(files.directory());
        }
    }
}
