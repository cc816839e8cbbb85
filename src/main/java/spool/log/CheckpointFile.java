package spool.log;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import spool.protocol.PartitionId;
import spool.protocol.WireReader;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/**
 * The latest checkpoint of each log in a directory. Changes are appended, so that their cost follows the logs that
 * changed and not all there are, and the file is written afresh once most of it is out of date.
 */
final class CheckpointFile {
    private static final int VERSION = 0;
    private static final int SLACK_BYTES = 64 * 1024;

    private final Disk disk;
    private final Path path;
    private final Map<PartitionId, byte[]> latest = new LinkedHashMap<>();
    private final Map<PartitionId, byte[]> unsaved = new LinkedHashMap<>();
    private long latestBytes;
    private long journalGeneration;
    private boolean isClosed = true;
    private boolean hasRemovals;
    private FrameFile frames; // Null until there is a file.

    CheckpointFile(Disk disk, Path path) {
        this.disk = disk;
        this.path = path;
    }

    /**
     * Returns the checkpoints of the logs that are wanted, and forgets the rest.
     *
     * @param isNeeded whether there is a journal, which can't be read without this file. With none, the logs' own files
     *     hold everything, and a file that is lost or damaged is simply started again
     */
    Map<PartitionId, LogCheckpoint> recover(Predicate<PartitionId> isWanted, boolean isNeeded) {
        try {
            if (isNeeded || disk.exists(path)) return read(isWanted);
        } catch (UncheckedIOException e) {
            if (isNeeded || !(e.getCause() instanceof LogReader.DamageException)) throw e;
            frames.file().close();
            frames = null;
            List.copyOf(latest.keySet()).forEach(this::remove);
            isClosed = true;
        }
        return new HashMap<>();
    }

    private Map<PartitionId, LogCheckpoint> read(Predicate<PartitionId> isWanted) {
        var found = new HashMap<PartitionId, LogCheckpoint>();
        frames = new FrameFile(disk.open(path), VERSION);
        frames.recover(Integer.MAX_VALUE, (payload, position) -> {
            CheckpointFrame frame = CheckpointFrame.read(new WireReader(payload), VERSION);
            journalGeneration = frame.journalGeneration();
            isClosed = frame.isClosed();
            for (byte[] encoded : frame.logs()) {
                LogCheckpoint log = LogCheckpoint.read(new WireReader(encoded), VERSION);
                hasRemovals |= !isWanted.test(idOf(log));
                if (!isWanted.test(idOf(log))) continue;
                found.put(idOf(log), log);
                remember(idOf(log), encoded);
            }
        });
        // The file is only ever put in place whole, with a first frame.
        if (frames.endPosition() == 0) throw LogReader.damage(path, "position 0");
        return found;
    }

    /** Whether the last stop was clean, or there is no telling. A log that has no checkpoint is then not a new one. */
    boolean isClosed() {
        return isClosed;
    }

    /** The first generation of the journal that recovery needs. */
    long journalGeneration() {
        return journalGeneration;
    }

    /** The log's files must already be flushed. It is durable itself after the next {@link #save}. */
    void put(LogCheckpoint log) {
        byte[] encoded = log.toBytes(VERSION);
        remember(idOf(log), encoded);
        unsaved.put(idOf(log), encoded);
    }

    void remove(PartitionId id) {
        byte[] old = latest.remove(id);
        if (old != null) latestBytes -= old.length;
        unsaved.remove(id);
        hasRemovals |= old != null;
    }

    void save(long firstNeededGeneration, boolean closes) {
        journalGeneration = firstNeededGeneration;
        isClosed = closes;
        // A checkpoint that outlived its log would be taken for that of the next log of the same partition.
        if (frames != null && !hasRemovals && frames.endPosition() < 2 * latestBytes + SLACK_BYTES) {
            append(unsaved);
        } else {
            rewrite();
        }
        unsaved.clear();
        hasRemovals = false;
    }

    /** An empty frame follows, since a flipped bit in the last frame of a file can't be told from a torn write. */
    private void append(Map<PartitionId, byte[]> logs) {
        if (!logs.isEmpty()) frames.appendAndFlush(frameOf(logs));
        frames.appendAndFlush(frameOf(Map.of()));
    }

    private void rewrite() {
        if (frames != null) frames.file().close();
        Path temporary = path.resolveSibling(path.getFileName() + ".tmp");
        try (DiskFile file = disk.create(temporary)) {
            frames = new FrameFile(file, VERSION);
            append(latest);
        }
        disk.rename(temporary, path);
        disk.flushDirectory(path.getParent());
        frames = frames.movedTo(disk.open(path));
    }

    private ByteBuffer frameOf(Map<PartitionId, byte[]> logs) {
        byte[] payload = new CheckpointFrame(journalGeneration, isClosed, List.copyOf(logs.values())).toBytes(VERSION);
        return ByteBuffer.allocate(FrameFile.HEADER_BYTES + payload.length).put(FrameFile.HEADER_BYTES, payload);
    }

    private void remember(PartitionId id, byte[] encoded) {
        byte[] old = latest.put(id, encoded);
        latestBytes += encoded.length - (old == null ? 0 : old.length);
    }

    private static PartitionId idOf(LogCheckpoint log) {
        return new PartitionId(log.topicId(), log.partition());
    }
}
