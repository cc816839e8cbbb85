package spool.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import spool.harness.Io;
import spool.harness.Scratch;

/** What a reader needs to know about the machine, above all how long its disk takes to flush. */
final class Machine {
    private static final int FLUSHES = 200;
    private static final int PAGE_BYTES = 4096;

    private Machine() {}

    static String describe() {
        Path file = Scratch.newDirectory("flush").resolve("probe");
        // The second pass overwrites the first, so its flushes have no new file size to record.
        double appendMicros = Io.unchecked(() -> medianFlushMicros(file));
        double overwriteMicros = Io.unchecked(() -> medianFlushMicros(file));
        return "%d %s cores, Java %s, %s. A 4 KB write and flush takes %s us when appending, %s us in place."
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.arch"),
                        System.getProperty("java.version"),
                        Io.unchecked(() -> Files.getFileStore(file)).type(),
                        Report.number(appendMicros),
                        Report.number(overwriteMicros));
    }

    private static double medianFlushMicros(Path path) throws IOException {
        double[] micros = new double[FLUSHES];
        var page = ByteBuffer.allocateDirect(PAGE_BYTES);
        try (var file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (int i = 0; i < FLUSHES; i++) {
                long startNanos = System.nanoTime();
                file.write(page.clear());
                file.force(false);
                micros[i] = Meter.secondsSince(startNanos) * 1e6;
            }
        }
        return Series.quantile(Arrays.stream(micros), 0.5);
    }
}
