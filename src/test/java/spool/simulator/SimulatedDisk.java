package spool.simulator;

import static spool.runtime.Invariants.check;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Predicate;
import spool.runtime.Disk;

/** A machine's storage device, and the ways in which a test can make it misbehave. It starts with only {@code /}. */
public final class SimulatedDisk {
    public static final long USUAL_FLUSH_US = 500;
    public static final long UNLIMITED_BYTES = 1L << 40;

    private final Simulation simulation;
    private final Machine machine;
    private final MountedDisk files = new MountedDisk(this);
    private DirectoryInode root = new DirectoryInode();
    private long namesVersion;
    private Loss loss = Loss.RANDOM;
    private long typicalFlushUs = USUAL_FLUSH_US;
    private long stalledUntilUs;
    private long capacityBytes = UNLIMITED_BYTES;
    private long operations;
    private long fatalOperation;
    private Predicate<Path> coldFiles; // Null while everything is in memory.
    private long coldReadMs;
    private Predicate<Path> failingWrite; // Null unless a failure is waiting to happen.
    private Predicate<Path> failingFlush; // Likewise.

    SimulatedDisk(Simulation simulation, Machine machine) {
        this.simulation = simulation;
        this.machine = machine;
    }

    /** The files, as another program on the machine sees them. It works whether or not a process is running. */
    public Disk files() {
        return files;
    }

    public void setLoss(Loss newLoss) {
        loss = newLoss;
    }

    /** The number of creations, writes, truncations, flushes, renames and deletions so far. */
    public long operations() {
        return operations;
    }

    /** Cuts the power in place of a coming operation, the next being number 1. Zero calls it off. */
    public void cutPowerAtOperation(long number) {
        fatalOperation = operations + number;
    }

    /** Flushes take about this long, and now and then far longer. */
    public void setFlushLatencyUs(long typicalUs) {
        typicalFlushUs = typicalUs;
    }

    /** No flush that starts from now on ends within this time. */
    public void stall(long durationMs) {
        machine.tell("has its disk stall for " + durationMs + " ms");
        stalledUntilUs = simulation.nowUs() + durationMs * Simulation.US_PER_MS;
    }

    /** From now on no file is said to be in memory, and each read of a matching one takes this long. Null undoes it. */
    public void evict(Predicate<Path> matches, long readMs) {
        coldFiles = matches;
        coldReadMs = readMs;
    }

    boolean isCold() {
        return coldFiles != null;
    }

    void onRead(Path path) {
        SimulatedThread caller = simulation.running();
        if (caller != null && isCold() && coldFiles.test(path)) {
            caller.blockUntil(caller.freeAtUs() + coldReadMs * Simulation.US_PER_MS);
        }
    }

    /** A write past this total stores what fits, and fails. */
    public void setCapacity(long sizeBytes) {
        machine.tell("has a disk of " + sizeBytes + " bytes");
        capacityBytes = sizeBytes;
    }

    public long usedBytes() {
        return root.usedBytes();
    }

    /** The next write to a matching file stores some of its bytes, and fails. */
    public void failNextWrite(Predicate<Path> matches) {
        failingWrite = matches;
    }

    /** The next flush of a matching file or directory fails. A file's dirty bytes then never become durable. */
    public void failNextFlush(Predicate<Path> matches) {
        failingFlush = matches;
    }

    /** Durably flips the lowest bit of a byte. The rest of the file becomes durable with it. */
    public void flipBit(Path path, long position) {
        machine.tell("has a bit flipped at " + position + " of " + path);
        FileInode file = files.file(path);
        check(position < file.usedBytes(), "the bit is in the file", position);
        file.write(position, new byte[] {(byte) (file.view(position, 1).get() ^ 1)}, simulation.nowUs());
        flushAtOnce(file);
    }

    /** Durably cuts a file short. */
    public void truncate(Path path, long sizeBytes) {
        machine.tell("has " + path + " cut to " + sizeBytes + " bytes");
        FileInode file = files.file(path);
        file.truncate(sizeBytes, simulation.nowUs());
        flushAtOnce(file);
    }

    void losePower() {
        root.losePower(callerUs(), loss, simulation.random());
        namesChanged();
    }

    void wipe() {
        root = new DirectoryInode();
        namesChanged();
    }

    DirectoryInode root() {
        return root;
    }

    /** Changes whenever a path may have come to mean something else, so that handles need not look theirs up. */
    long namesVersion() {
        return namesVersion;
    }

    void namesChanged() {
        namesVersion++;
    }

    long callerUs() {
        return simulation.callerUs();
    }

    void countOperation() {
        if (++operations != fatalOperation) return;
        machine.powerCut();
        throw new ProcessEnded();
    }

    long totalBytes() {
        return UNLIMITED_BYTES;
    }

    long usableBytes() {
        return Math.max(0, capacityBytes - usedBytes());
    }

    void write(Path path, FileInode file, long position, byte[] bytes) {
        if (failingWrite != null && failingWrite.test(path)) {
            failingWrite = null;
            failWrite(path, file, position, Arrays.copyOf(bytes, bytes.length / 2), "Input/output error");
        }
        if (capacityBytes != UNLIMITED_BYTES) {
            int roomBytes = (int) Math.min(bytes.length, Math.max(0, file.usedBytes() + usableBytes() - position));
            if (roomBytes < bytes.length) {
                failWrite(path, file, position, Arrays.copyOf(bytes, roomBytes), "No space left on device");
            }
        }
        file.write(position, bytes, callerUs());
    }

    private void failWrite(Path path, FileInode file, long position, byte[] stored, String reason) {
        machine.tell("fails to write " + path + ": " + reason);
        file.write(position, stored, callerUs());
        throw MountedDisk.failure(path, new IOException(reason));
    }

    void flush(Path path, Inode inode) {
        if (failingFlush != null && failingFlush.test(path)) {
            failingFlush = null;
            machine.tell("fails to flush " + path);
            if (inode instanceof FileInode file) file.forgetDirtyBytes();
            throw MountedDisk.failure(path, new IOException("Input/output error"));
        }
        SimulatedThread caller = simulation.running();
        if (caller == null) {
            flushAtOnce(inode);
        } else {
            long startUs = Math.max(caller.freeAtUs(), stalledUntilUs);
            inode.unflushed().finishFlushesBy(simulation.nowUs());
            caller.blockUntil(inode.unflushed().flush(startUs, simulation.delayUs(typicalFlushUs)));
        }
    }

    private void flushAtOnce(Inode inode) {
        long endUs = inode.unflushed().flush(simulation.nowUs(), 0);
        inode.unflushed().finishFlushesBy(endUs);
        // It may cover a change that some thread made after flushing another file. That flush must not end later.
        if (endUs > simulation.nowUs()) root.finishFlushesBy(endUs);
    }
}
