package spool.log;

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
import spool.runtime.Refusal;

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
    private FrameFile frames; // Null until there is a file.

    CheckpointFile(Disk disk, Path path) {
        this.disk = disk;
        this.path = path;
    }

    /** Returns the checkpoints of the logs that are wanted, and forgets the rest. */
    Map<PartitionId, LogCheckpoint> recover(Predicate<PartitionId> isWanted) {
        var found = new HashMap<PartitionId, LogCheckpoint>();
        if (!disk.exists(path)) return found;
        frames = new FrameFile(disk.open(path), VERSION);
        frames.recover((payload, position) -> {
            CheckpointFrame frame = CheckpointFrame.read(new WireReader(payload), VERSION);
            journalGeneration = frame.journalGeneration();
            for (byte[] encoded : frame.logs()) {
                LogCheckpoint log = LogCheckpoint.read(new WireReader(encoded), VERSION);
                if (!isWanted.test(idOf(log))) continue;
                found.put(idOf(log), log);
                remember(idOf(log), encoded);
            }
        });
        // The file is only ever put in place whole, with a first frame.
        if (frames.endPosition() == 0) throw new Refusal(path + " is damaged");
        return found;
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
    }

    void save(long firstNeededGeneration) {
        journalGeneration = firstNeededGeneration;
        if (frames != null && frames.endPosition() < 2 * latestBytes + SLACK_BYTES) {
            frames.appendAndFlush(frameOf(unsaved));
        } else rewrite();
        unsaved.clear();
    }

    private void rewrite() {
        if (frames != null) frames.file().close();
        Path temporary = path.resolveSibling(path.getFileName() + ".tmp");
        try (DiskFile file = disk.create(temporary)) {
            frames = new FrameFile(file, VERSION);
            frames.appendAndFlush(frameOf(latest));
        }
        disk.rename(temporary, path);
        disk.flushDirectory(path.getParent());
        frames = frames.movedTo(disk.open(path));
    }

    private ByteBuffer frameOf(Map<PartitionId, byte[]> logs) {
        byte[] payload = new CheckpointFrame(journalGeneration, List.copyOf(logs.values())).toBytes(VERSION);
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
