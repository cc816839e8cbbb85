package spool.runtime.real;

import java.io.EOFException;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Maps files, and counts the mappings. Only the collector unmaps one, and Linux allows a process about 65,000, so a
 * tiny file is copied to the heap instead, as is any file once half of that allowance is taken.
 */
final class Mappings {
    private static final int TINY_BYTES = 4096;
    private static final int MAX_LIVE = 32_000;
    private static final AtomicInteger LIVE = new AtomicInteger();

    private Mappings() {}

    static boolean shouldMap(int sizeBytes) {
        return sizeBytes > TINY_BYTES && LIVE.get() < MAX_LIVE;
    }

    /** Whether one can be spared for something that is not an index. */
    static boolean hasPlenty() {
        return LIVE.get() < MAX_LIVE / 2;
    }

    static MappedByteBuffer map(FileChannel channel, int sizeBytes) throws IOException {
        // Mapping past the end would silently grow the file.
        if (channel.size() < sizeBytes) throw new EOFException("the file has fewer than " + sizeBytes + " bytes");
        MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, sizeBytes);
        LIVE.incrementAndGet();
        Counter.CLEANER.register(mapped, LIVE::decrementAndGet);
        return mapped;
    }

    /** Apart, so that the thread starts only with the first mapping. */
    private static final class Counter {
        static final Cleaner CLEANER = Cleaner.create(task -> new Thread(task, "spool-mapping-counter"));
    }
}
