package spool.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import spool.runtime.real.RealWorld;

class SegmentFileTest {
    private static final int TAIL_BYTES = 1024;
    private static final int RESERVE_BYTES = 8 * TAIL_BYTES;

    private final RealWorld world = new RealWorld(System.getLogger("test"), Throwable::printStackTrace);
    private final byte[] contents = new byte[4 << 20];
    private TailBuffers buffers;
    private SegmentFile file;

    @BeforeEach
    void open(@TempDir Path directory) {
        new SplittableRandom(1).nextBytes(contents);
        var space = new DiskSpace(world.disk(), directory);
        space.keep(RESERVE_BYTES, Runnable::run, world.logger());
        buffers = new TailBuffers(space, 2 * TAIL_BYTES);
        file = new SegmentFile(world.disk().create(directory.resolve("0.log")));
        assertThat(file.startBuffering(buffers, 0)).isTrue();
    }

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void systemIsGivenWholeAlignedPiecesAndTheRestWithAFlush() throws IOException {
        append(0, 1000);
        assertThat(Files.size(file.path())).isZero();
        append(1000, 1100);
        assertThat(Files.size(file.path())).isEqualTo(2 * TAIL_BYTES);

        file.flush();
        assertThat(Files.size(file.path())).isEqualTo(2100);
        append(2100, 1000);
        assertThat(Files.size(file.path())).isEqualTo(3 * TAIL_BYTES);
    }

    @Test
    void noMoreIsBufferedThanHalfOfWhatTheReserveHolds() {
        assertThat(buffers.borrow()).isNotNull();
        assertThat(buffers.borrow()).isNull();

        file.stopBuffering();
        assertThat(buffers.borrow()).isNotNull();
    }

    @Test
    void bufferedBytesCannotBeReadOnceTheFileIsClosed() {
        append(0, 100);
        file.close();

        assertThatThrownBy(() -> file.read(ByteBuffer.allocate(10), 0))
                .isInstanceOf(UncheckedIOException.class)
                .hasCauseInstanceOf(ClosedChannelException.class);
    }

    @Test
    void readersAndAFlusherOnOtherThreadsSeeEveryByteThatWasAppended() throws IOException {
        var appended = new AtomicInteger();
        var writing = CompletableFuture.runAsync(() -> {
            var random = new SplittableRandom(2);
            while (appended.get() < contents.length) {
                if (random.nextInt(50) == 0) file.stopBuffering();
                if (random.nextInt(5) == 0) file.startBuffering(buffers, appended.get());
                int sizeBytes = Math.min(random.nextInt(1, 3 * TAIL_BYTES / 2), contents.length - appended.get());
                append(appended.get(), sizeBytes);
                appended.addAndGet(sizeBytes);
            }
        });
        var random = new SplittableRandom(3);
        while (!writing.isDone()) {
            int to = appended.get();
            int from = Math.max(0, to - random.nextInt(1, 2 * TAIL_BYTES));
            ByteBuffer expected = ByteBuffer.wrap(contents, from, to - from);
            var read = ByteBuffer.allocate(to - from);
            file.read(read, from);
            assertThat(read.flip()).isEqualTo(expected);
            assertThat(transfer(from, to, random)).isEqualTo(expected);
            if (random.nextInt(100) == 0) file.flush();
        }
        writing.join();
        file.stopBuffering();
        assertThat(Files.readAllBytes(file.path())).isEqualTo(contents);
    }

    private void append(int position, int sizeBytes) {
        int half = sizeBytes / 2;
        file.write(
                position,
                ByteBuffer.wrap(contents, position, half),
                ByteBuffer.wrap(contents, position + half, sizeBytes - half));
    }

    /** To a socket that takes only some of what it is offered. */
    private ByteBuffer transfer(int from, int to, RandomGenerator random) throws IOException {
        var sent = new ByteArrayOutputStream();
        var socket = new WritableByteChannel() {
            @Override
            public int write(ByteBuffer bytes) {
                var taken = new byte[Math.min(bytes.remaining(), random.nextInt(1, 2 * TAIL_BYTES))];
                bytes.get(taken);
                sent.writeBytes(taken);
                return taken.length;
            }

            @Override
            public boolean isOpen() {
                return true;
            }

            @Override
            public void close() {}
        };
        for (long at = from; at < to; ) at += file.transferTo(at, to - at, socket);
        return ByteBuffer.wrap(sent.toByteArray());
    }
}
