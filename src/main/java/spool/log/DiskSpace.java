package spool.log;

import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import spool.runtime.Disk;
import spool.runtime.DiskFile;
import spool.runtime.GuardedDisk;

/**
 * Keeps a reserve in one directory, so that a full disk stops new records and nothing else. Any thread may call it.
 *
 * <p>Records must {@link #claim} their room, and are refused once only the reserve is left. Free space is no reserve
 * against another program, though, so a part of it is held in a file. A write that finds the disk full shortens that
 * file, and tries again. Unlike a flush, a write is safe to repeat.
 */
public final class DiskSpace implements GuardedDisk.Guard {
    static final String FILE_NAME = ".reserve";

    private static final long MAX_HELD_BYTES = 8 << 20;
    private static final int STEP_BYTES = 16 * 1024;

    private final Disk disk;
    private final Path directory;
    private final Path path;

    /** What may be claimed before the disk is asked again, so that the usual claim takes no lock and no system call. */
    private final AtomicLong allowance = new AtomicLong(Long.MAX_VALUE);

    private final AtomicLong unwrittenBytes = new AtomicLong();
    private volatile boolean isFull;
    private volatile long heldBytes; // Changed under this object's lock.

    // Guarded by this object's lock.
    private long reserveBytes;
    private boolean isGrowing;
    private Executor diskThreads; // Null until it keeps a reserve, like the logger.
    private Logger logger;
    private Runnable onFull = () -> {};

    DiskSpace(Disk disk, Path directory) {
        this.disk = disk;
        this.directory = directory;
        this.path = directory.resolve(FILE_NAME);
    }

    /** Until this is called every claim is granted, and only a file from an earlier run can be drawn on. */
    public synchronized void keep(long wantedBytes, Executor newDiskThreads, Logger newLogger) {
        diskThreads = newDiskThreads;
        logger = newLogger;
        reserveBytes = Math.min(wantedBytes, disk.totalBytes(directory) / 10);
        heldBytes = sizeOfFile();
        measure(0, false);
    }

    synchronized void whenFull(Runnable action) {
        onFull = action;
    }

    /**
     * Whether there is room for these bytes. If so, {@link #onWritten} must follow.
     *
     * @param isVital whether reading depends on them, as it does on a group's offsets, so that they may use the reserve
     */
    boolean claim(long sizeBytes, boolean isVital) {
        if (allowance.addAndGet(-sizeBytes) < 0 && !measure(sizeBytes, isVital)) return false;
        unwrittenBytes.addAndGet(sizeBytes);
        return true;
    }

    void onWritten(long sizeBytes) {
        unwrittenBytes.addAndGet(-sizeBytes);
    }

    private synchronized boolean measure(long sizeBytes, boolean isVital) {
        if (!disk.exists(directory)) return true; // It is gone, not full, and the write will find that out.
        // A batch may be written twice: to its segment, and to the journal.
        long freeBytes = disk.usableBytes(directory) - 2 * (unwrittenBytes.get() + sizeBytes);
        // It takes more to resume than it took to stop, or the two would alternate with every batch.
        long spareBytes = freeBytes + heldBytes - reserveBytes - (isFull ? reserveBytes / 4 : 0);
        setFull(spareBytes < 0);
        allowance.set(Math.max(0, Math.min(spareBytes, reserveBytes == 0 ? MAX_HELD_BYTES : bytesToHold()) / 4));
        if (!isFull && !isGrowing && heldBytes < bytesToHold()) {
            isGrowing = true;
            diskThreads.execute(this::grow);
        }
        return !isFull || (isVital && freeBytes > reserveBytes / 8);
    }

    private void setFull(boolean isNowFull) {
        if (isFull == isNowFull || logger == null) return;
        isFull = isNowFull;
        logger.log(
                isFull ? Level.ERROR : Level.INFO,
                isFull ? whyFull() : directory + " has room again, and takes new records");
        if (isFull) onFull.run();
    }

    public String whyFull() {
        return "The disk of " + directory + " is full. It takes no new records until space is freed, as by deleting"
                + " topics or records, or by a shorter retention";
    }

    /** As of the last claim. */
    public boolean isFull() {
        return isFull;
    }

    /** What writes can still draw on if another program fills the disk. */
    long heldBytes() {
        return heldBytes;
    }

    private long bytesToHold() {
        return Math.min(reserveBytes / 2, MAX_HELD_BYTES);
    }

    private long sizeOfFile() {
        if (!disk.exists(path)) return 0;
        try (DiskFile file = disk.open(path)) {
            return file.size();
        }
    }

    private void grow() {
        // Zeros would take no room on a file system that compresses.
        var noise = new byte[16 * STEP_BYTES];
        new SplittableRandom(1).nextBytes(noise);
        try (DiskFile file = disk.exists(path) ? disk.open(path) : disk.create(path)) {
            boolean wantsMore = true;
            while (wantsMore) wantsMore = growBy(file, noise);
        } catch (UncheckedIOException e) {
            // The next measurement tries again. Whatever else is wrong with the disk, the logs' own writes will find.
            synchronized (this) {
                isGrowing = false;
            }
        }
    }

    private synchronized boolean growBy(DiskFile file, byte[] noise) {
        int sizeBytes = (int) Math.min(noise.length, bytesToHold() - heldBytes);
        isGrowing = !isFull && sizeBytes > 0;
        if (!isGrowing) return false;
        file.write(heldBytes, ByteBuffer.wrap(noise, 0, sizeBytes));
        heldBytes += sizeBytes;
        return true;
    }

    @Override
    public void change(Path changed, long sizeBytes, Runnable change) {
        // A little at a time, since whoever filled the disk may take whatever is let go.
        for (long stepBytes = STEP_BYTES; ; stepBytes *= 2) {
            try {
                change.run();
                return;
            } catch (UncheckedIOException e) {
                // Compaction can wait for room, and could use up any reserve.
                if (LogFiles.isStaged(changed)
                        || !isLackOfRoom(e)
                        || !release(Math.min(stepBytes, sizeBytes + 4 * STEP_BYTES))) {
                    throw e;
                }
            }
        }
    }

    /** Java has no type for it, and the message is in the user's language. */
    private boolean isLackOfRoom(UncheckedIOException failure) {
        if (failure.getCause() instanceof ClosedChannelException) return false;
        String message = String.valueOf(failure.getCause().getMessage());
        return message.contains("No space left")
                || message.contains("quota")
                || disk.usableBytes(directory) < STEP_BYTES;
    }

    private synchronized boolean release(long sizeBytes) {
        heldBytes = sizeOfFile();
        if (heldBytes == 0) return false;
        heldBytes = Math.max(0, heldBytes - sizeBytes);
        try (DiskFile file = disk.open(path)) {
            file.truncate(heldBytes);
        }
        if (logger != null) allowance.set(0);
        setFull(true);
        return true;
    }
}
