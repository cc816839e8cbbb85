package spool.tools;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import spool.log.BatchScanner;
import spool.protocol.Payload;
import spool.runtime.DiskFile;
import spool.runtime.Refusal;

/** Prints and checks an {@code .index} or a {@code .timeindex} file. */
final class IndexDump {
    /** @param value a position in the offset index, and a timestamp in the time index */
    private record Entry(long offset, long value) {}

    private final Path path;
    private final boolean isByTime;
    private final Terminal terminal;
    private final List<Entry> entries = new ArrayList<>();
    private final int strayBytes;

    IndexDump(DiskFile file, long baseOffset, boolean isByTime, Terminal terminal) {
        this.path = file.path();
        this.isByTime = isByTime;
        this.terminal = terminal;
        if (file.size() > Integer.MAX_VALUE) throw new Refusal(path + " is too large to be an index");
        ByteBuffer bytes = new Payload.InFile(file, 0, (int) file.size()).toBuffer();
        int entryBytes = Integer.BYTES + (isByTime ? Long.BYTES : Integer.BYTES);
        strayBytes = bytes.remaining() % entryBytes;
        while (bytes.remaining() >= entryBytes) {
            long key = isByTime ? bytes.getLong() : bytes.getInt();
            int value = bytes.getInt();
            // Kafka makes an index at its full size, so zeros follow the entries of one that is in use.
            if (key == 0 && value == 0 && bytes.hasRemaining() && bytes.getLong(bytes.limit() - Long.BYTES) == 0) break;
            entries.add(isByTime ? new Entry(baseOffset + value, key) : new Entry(baseOffset + key, value));
        }
    }

    void checkSanity() {
        requireOrder();
        terminal.println(path + " passed sanity check.");
    }

    /** Each entry must stand for a batch of the log: its last offset, and its position or its greatest timestamp. */
    void verify(DiskFile log, boolean printsEntries) {
        if (entries.isEmpty()) terminal.println(path + " is empty.");
        if (printsEntries) entries.forEach(entry -> terminal.println(describe(entry)));
        requireOrder();
        BatchScanner scanner = SegmentDump.scanner().over(log, 0, log.size());
        boolean hasBatch = scanner.next();
        for (Entry entry : entries) {
            while (hasBatch && scanner.header().lastOffset() < entry.offset()) hasBatch = scanner.next();
            boolean matches =
                    hasBatch && entry.value() == (isByTime ? scanner.header().maxTimestamp() : scanner.position());
            if (!matches) throw new Refusal(path + " does not match its log, from the entry '" + describe(entry) + "'");
        }
    }

    private void requireOrder() {
        if (strayBytes > 0) throw new Refusal(path + " ends with " + strayBytes + " bytes that are no whole entry");
        for (int i = 1; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (entry.offset() < entries.get(i - 1).offset()
                    || entry.value() < entries.get(i - 1).value()) {
                throw new Refusal(path + " is out of order at the entry '" + describe(entry) + "'");
            }
        }
    }

    private String describe(Entry entry) {
        return isByTime
                ? "timestamp: " + entry.value() + " offset: " + entry.offset()
                : "offset: " + entry.offset() + " position: " + entry.value();
    }
}
