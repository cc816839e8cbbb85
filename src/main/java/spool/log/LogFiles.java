package spool.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import spool.log.LogCheckpoint.EpochStart;
import spool.protocol.Uuids;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

/** The names of one partition's files, and the two small text files among them. All are as Kafka has them. */
record LogFiles(Disk disk, Path directory) {
    static final String LOG = ".log";
    static final String OFFSET_INDEX = ".index";
    static final String TIME_INDEX = ".timeindex";
    static final String DELETED = "-delete";

    private static final List<String> SEGMENT_SUFFIXES = List.of(LOG, OFFSET_INDEX, TIME_INDEX);
    private static final int NAME_DIGITS = 20;
    private static final Pattern DIRECTORY_NAME = Pattern.compile("[\\w.-]+-\\d+(" + DELETED + ")?");
    private static final Pattern FILE_NAME =
            Pattern.compile("\\d{20}\\.[\\w.]+|partition\\.metadata|leader-epoch-checkpoint");
    private static final String TOPIC_ID_PREFIX = "version: 0\ntopic_id: ";

    Path segmentFile(long baseOffset, String suffix) {
        String digits = Long.toString(baseOffset);
        return directory.resolve("0".repeat(NAME_DIGITS - digits.length()) + digits + suffix);
    }

    DiskFile open(long baseOffset, String suffix) {
        return disk.open(segmentFile(baseOffset, suffix));
    }

    DiskFile create(long baseOffset, String suffix) {
        return disk.create(segmentFile(baseOffset, suffix));
    }

    boolean holdsSegments() {
        return isNamedLikePartition() && !segmentsAmong(disk.list(directory)).isEmpty();
    }

    /** Whether Spool made this directory and everything in it. One of any other shape is somebody else's. */
    boolean isSpoolsOwn() {
        return isNamedLikePartition() && disk.list(directory).stream().allMatch(FILE_NAME.asMatchPredicate());
    }

    private boolean isNamedLikePartition() {
        return DIRECTORY_NAME.matcher(directory.getFileName().toString()).matches() && disk.isDirectory(directory);
    }

    /** The base offsets of the segments among these names, in their order. */
    static List<Long> segmentsAmong(List<String> names) {
        var baseOffsets = new ArrayList<Long>();
        for (String name : names) {
            if (name.length() == NAME_DIGITS + LOG.length() && name.startsWith("0") && name.endsWith(LOG)) {
                baseOffsets.add(Long.parseLong(name, 0, NAME_DIGITS, 10));
            }
        }
        return baseOffsets;
    }

    void deleteSegment(long baseOffset) {
        for (String suffix : SEGMENT_SUFFIXES) {
            Path file = segmentFile(baseOffset, suffix);
            if (disk.exists(file)) disk.delete(file);
        }
    }

    /** Durably, and closes them first. */
    void deleteSegments(List<Segment> segments) {
        for (Segment segment : segments) {
            segment.close();
            deleteSegment(segment.baseOffset());
        }
        if (!segments.isEmpty()) disk.flushDirectory(directory);
    }

    /** Durably, or after a power cut its segments could turn up in the directory that takes its name. */
    void deleteDirectory() {
        disk.deleteDirectory(directory);
        disk.flushDirectory(directory.getParent());
    }

    /** Flushes nothing: until the log's files are first flushed, the journal can make them again. */
    void createDirectory(UUID topicId) {
        disk.createDirectory(directory);
        writeTopicId(topicId);
    }

    Path topicIdFile() {
        return directory.resolve("partition.metadata");
    }

    void writeTopicId(UUID topicId) {
        disk.writeAll(topicIdFile(), (TOPIC_ID_PREFIX + Uuids.format(topicId)).getBytes(UTF_8));
    }

    /** Empty if the file is missing or torn. */
    Optional<UUID> readTopicId() {
        if (!disk.exists(topicIdFile())) return Optional.empty();
        String text = new String(disk.readAll(topicIdFile()), UTF_8);
        if (!text.startsWith(TOPIC_ID_PREFIX)) return Optional.empty();
        try {
            return Optional.of(
                    Uuids.parse(text.substring(TOPIC_ID_PREFIX.length()).strip()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** For people and tools. Recovery takes the epochs from the checkpoint and the batches, and mends this copy. */
    void writeEpochs(LeaderEpochs epochs) {
        disk.writeAll(epochsFile(), format(epochs));
    }

    void mendEpochs(LeaderEpochs epochs) {
        if (!disk.exists(epochsFile()) || !Arrays.equals(disk.readAll(epochsFile()), format(epochs))) {
            writeEpochs(epochs);
        }
    }

    private Path epochsFile() {
        return directory.resolve("leader-epoch-checkpoint");
    }

    private static byte[] format(LeaderEpochs epochs) {
        var text = new StringBuilder("0\n").append(epochs.starts().size()).append('\n');
        for (EpochStart start : epochs.starts()) {
            text.append(start.epoch()).append(' ').append(start.startOffset()).append('\n');
        }
        return text.toString().getBytes(UTF_8);
    }

    /** Frees the partition's name at once. The caller removes the directory that this returns. */
    Path renameForDeletion(String uniqueName) {
        Path doomed = directory.resolveSibling(uniqueName + DELETED);
        disk.rename(directory, doomed);
        return doomed;
    }
}
