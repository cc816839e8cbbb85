package spool.runtime.real;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;

/** Keeps the number of open files under a cap, by closing those opened longest ago. They reopen when next used. */
final class OpenFiles {
    /** Any system allows this many. Asking for the real limit loads classes that a small node can do without. */
    private static final int ALWAYS_ALLOWED = 256;

    private final IntSupplier findCap;
    private final Set<RealFile> open = new LinkedHashSet<>();
    private int cap;

    OpenFiles(IntSupplier findCap) {
        this.findCap = findCap;
    }

    /** The other half is for sockets. */
    static int halfOfProcessLimit() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? (int) Math.min(unix.getMaxFileDescriptorCount() / 2, Integer.MAX_VALUE)
                : ALWAYS_ALLOWED;
    }

    void opened(RealFile file) {
        RealFile oldest = addAndTakeExcess(file);
        if (oldest != null) oldest.releaseChannel();
    }

    private synchronized RealFile addAndTakeExcess(RealFile file) {
        open.add(file);
        if (open.size() <= ALWAYS_ALLOWED) return null;
        if (cap == 0) cap = findCap.getAsInt();
        if (open.size() <= cap) return null;
        RealFile oldest = open.iterator().next();
        open.remove(oldest);
        return oldest;
    }

    synchronized void closed(RealFile file) {
        open.remove(file);
    }

    void closeAll() {
        snapshot().forEach(RealFile::close);
    }

    private synchronized List<RealFile> snapshot() {
        return List.copyOf(open);
    }
}
