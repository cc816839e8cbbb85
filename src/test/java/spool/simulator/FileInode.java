package spool.simulator;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** A file's bytes. */
final class FileInode implements Inode {
    private static final int SECTOR_BYTES = 512;

    private interface Change {
        void applyTo(Contents contents);
    }

    private record Write(int position, byte[] bytes) implements Change {
        @Override
        public void applyTo(Contents contents) {
            contents.write(position, bytes, 0, bytes.length);
        }
    }

    private record Truncation(int sizeBytes) implements Change {
        @Override
        public void applyTo(Contents contents) {
            contents.resize(Math.min(sizeBytes, contents.size()));
        }
    }

    private final Contents durable = new Contents();
    private final Unflushed<Change> unflushed = new Unflushed<>(change -> change.applyTo(durable));
    private final List<WeakReference<ByteBuffer>> mappings = new ArrayList<>();
    private Contents cached = new Contents();
    private MountedDisk lockHolder; // Null if it was never locked.

    boolean tryLock(MountedDisk claimant) {
        if (lockHolder != null && lockHolder.isMounted()) return false;
        lockHolder = claimant;
        return true;
    }

    @Override
    public Unflushed<?> unflushed() {
        return unflushed;
    }

    @Override
    public long usedBytes() {
        return cached.size();
    }

    /** A view of cached bytes, which must lie within the file. */
    ByteBuffer view(long position, long sizeBytes) {
        return ByteBuffer.wrap(cached.array(), (int) position, (int) sizeBytes);
    }

    ByteBuffer map(int sizeBytes) {
        ByteBuffer mapping = view(0, sizeBytes).slice().asReadOnlyBuffer();
        mappings.removeIf(earlier -> earlier.refersTo(null));
        mappings.add(new WeakReference<>(mapping));
        return mapping;
    }

    void write(long position, byte[] bytes, long atUs) {
        if (bytes.length > 0) make(new Write(Math.toIntExact(position), bytes), atUs);
    }

    void truncate(long sizeBytes, long atUs) {
        if (sizeBytes >= cached.size()) return;
        make(new Truncation((int) sizeBytes), atUs);
        // Touching a mapping past the end of its file faults.
        for (WeakReference<ByteBuffer> reference : mappings) {
            ByteBuffer mapping = reference.get();
            if (mapping != null) mapping.limit((int) Math.min(mapping.limit(), sizeBytes));
        }
    }

    private void make(Change change, long atUs) {
        change.applyTo(cached);
        unflushed.add(change, atUs);
    }

    /** After a failed flush Linux calls the pages clean: they can still be read, but no later flush writes them. */
    void forgetDirtyBytes() {
        unflushed.forget(change -> change instanceof Write);
    }

    @Override
    public void losePower(long cutUs, Loss loss, RandomGenerator random) {
        List<Change> atRisk = unflushed.takeAtRisk(cutUs);
        if (!atRisk.isEmpty()) tear(atRisk, loss, random);
        cached = durable.copy();
        mappings.clear();
    }

    /** Replays the changes. After each write, any sector that it touched may go to the device as it then stood. */
    private void tear(List<Change> atRisk, Loss loss, RandomGenerator random) {
        Contents replayed = durable.copy();
        int leastBytes = durable.size();
        for (Change change : atRisk) {
            change.applyTo(replayed);
            if (change instanceof Write write) {
                int end = write.position() + write.bytes().length;
                for (int at = write.position() / SECTOR_BYTES * SECTOR_BYTES; at < end; at += SECTOR_BYTES) {
                    int length = Math.min(SECTOR_BYTES, replayed.size() - at);
                    if (loss.spares(random)) durable.write(at, replayed.array(), at, length);
                }
            } else if (loss.spares(random)) {
                change.applyTo(durable);
                leastBytes = Math.min(leastBytes, durable.size());
            }
        }
        durable.resize(loss.sizeBetween(leastBytes, Math.max(leastBytes, replayed.size()), random));
    }
}
