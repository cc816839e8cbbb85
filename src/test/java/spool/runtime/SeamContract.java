package spool.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What the seams promise. The real world and the simulated one both run it, so that they can't drift apart. */
public abstract class SeamContract {
    public static final ServerSocket.Options SYSTEM_BUFFERS = new ServerSocket.Options(16, -1, -1);

    private final List<String> happened = new CopyOnWriteArrayList<>();

    protected abstract World world();

    /** An empty directory on the world's disk. */
    protected abstract Path directory();

    protected abstract void await(String what, BooleanSupplier condition);

    @Test
    void aTurnRunsPostedTasksThenTimersThenDeferredTasks() {
        Loop loop = world().startLoop("loop");
        loop.execute(() -> {
            var once = new OncePerTurn(loop, () -> happened.add("deferred"));
            once.request();
            once.request();
            loop.schedule(0, () -> happened.add("timer"));
            loop.execute(() -> happened.add("first"));
            loop.execute(() -> happened.add("second"));
        });
        await("the turn ends", () -> happened.contains("deferred"));
        assertThat(happened).containsExactly("first", "second", "timer", "deferred");
    }

    @Test
    void timersFireInOrderNeverEarlyAndNotOnceCancelled() {
        Loop loop = world().startReactor("reactor");
        loop.execute(() -> {
            long startMs = loop.nowMs();
            loop.schedule(Long.MAX_VALUE, () -> happened.add("never"));
            for (int delayMs : List.of(30, 10, 20)) {
                loop.schedule(delayMs, () -> happened.add(loop.nowMs() - startMs < delayMs ? "early" : "" + delayMs));
            }
            loop.schedule(15, () -> happened.add("cancelled")).cancel();
        });
        await("three timers fire", () -> happened.size() >= 3);
        assertThat(happened).containsExactly("10", "20", "30");
    }

    @Test
    void postsFromAPoolKeepTheirOrderAcrossFlushesAndTurns() {
        Loop loop = world().startLoop("loop");
        List<String> numbers =
                IntStream.range(0, 2500).mapToObj(String::valueOf).toList();
        world().startPool("pool", 2).execute(() -> {
            for (String number : numbers) {
                if (number.endsWith("500")) disk().flushDirectory(directory());
                loop.execute(() -> happened.add(number));
            }
        });
        await("all arrive", () -> happened.size() == numbers.size());
        assertThat(happened).isEqualTo(numbers);
    }

    @Test
    void aFileGathersWritesReadsHolesAsZerosAndOnlyShrinksWhenTruncated() {
        try (DiskFile file = disk().create(path("file"))) {
            file.write(2, ByteBuffer.wrap(new byte[] {1, 2}), ByteBuffer.wrap(new byte[] {3, 4}));
            file.truncate(100);
            assertThat(file.size()).isEqualTo(6);
            file.truncate(5);
            file.write(6, ByteBuffer.wrap(new byte[] {5}));
            file.flush();
            assertThat(disk().readAll(file.path())).containsExactly(0, 0, 1, 2, 3, 0, 5);
            assertThat(file.map(4)).isEqualTo(ByteBuffer.wrap(new byte[] {0, 0, 1, 2}));
            assertFails(() -> file.read(ByteBuffer.allocate(2), 6), EOFException.class);
            assertFails(() -> file.map(8), EOFException.class);
        }
        assertThat(disk().create(path("file")).size()).isZero();
    }

    @Test
    void mappingsOfAnySizeAreReadOnly() {
        disk().writeAll(path("file"), new byte[10_000]);
        DiskFile file = disk().open(path("file"));
        assertThat(List.of(file.map(1), file.map(10_000))).allMatch(ByteBuffer::isReadOnly);
    }

    @Test
    void aClosedOrMissingFileFailsEveryCall() {
        DiskFile closed = disk().create(path("closed"));
        closed.close();
        assertEveryCallFails(closed, ClosedChannelException.class);
        assertEveryCallFails(disk().open(path("missing")), NoSuchFileException.class);
    }

    private static void assertEveryCallFails(DiskFile file, Class<? extends IOException> cause) {
        assertFails(file::size, cause);
        assertFails(file::flush, cause);
        assertFails(() -> file.truncate(0), cause);
        assertFails(() -> file.map(1), cause);
        assertFails(() -> file.read(ByteBuffer.allocate(1), 0), cause);
        assertFails(() -> file.write(0, ByteBuffer.allocate(1)), cause);
    }

    @Test
    void namesAreCreatedRenamedListedAndDeleted() {
        disk().createDirectories(path("a/b"));
        disk().replace(path("a/b/z"), new byte[] {1});
        disk().writeAll(path("a/b/y"), new byte[] {2});
        disk().writeAll(path("x"), new byte[] {3});
        disk().rename(path("x"), path("a/b/z"));
        disk().rename(path("a/b"), path("a/c"));
        assertThat(disk().list(path("a/c"))).containsExactly("y", "z");
        assertThat(disk().readAll(path("a/c/z"))).containsExactly(3);

        assertFails(() -> disk().delete(path("a/c")), DirectoryNotEmptyException.class);
        assertFails(() -> disk().createDirectory(path("a")), FileAlreadyExistsException.class);
        assertFails(() -> disk().create(path("a/b/z")), NoSuchFileException.class);
        assertFails(() -> disk().delete(path("x")), NoSuchFileException.class);
        disk().deleteDirectory(path("a/c"));
        assertThat(disk().list(path("a"))).isEmpty();
    }

    @Test
    void aLockIsGivenOnce() {
        assertThat(disk().tryLock(path(".lock"))).isTrue();
        assertThat(disk().tryLock(path(".lock"))).isFalse();
        assertThat(disk().exists(path(".lock"))).isTrue();
    }

    @Test
    void bytesArriveInOrderAndThenTheEnd() throws IOException {
        Reactor reactor = world().startReactor("reactor");
        ServerSocket port = bind(0);
        Peer client = Peer.connecting(reactor, loopback(port.port()));
        await("the port queues the connection", () -> client.socket() != null);
        Peer server = Peer.accepting(world().startReactor("other"), port);
        var bytes = new byte[8_000_000];
        new Random(1).nextBytes(bytes);

        reactor.execute(() -> client.send(bytes));
        await("all arrives", () -> server.receivedBytes() == bytes.length);
        assertThat(server.received()).isEqualTo(bytes);
        assertThat(client.socket().remoteAddress()).isEqualTo(loopback(port.port()));
        assertThat(server.socket().remoteAddress()).isEqualTo(client.socket().localAddress());

        reactor.execute(client.socket()::close);
        await("the server reads the end", server::hasEnded);
    }

    @Test
    void unreadBytesAreReportedInEveryTurnUntilUnwanted() throws IOException {
        Reactor reactor = world().startReactor("reactor");
        ServerSocket port = bind(0);
        reactor.execute(() -> reactor.accept(port, socket -> reactor.watch(socket, neverReading(reactor, socket))));
        Peer client = Peer.connecting(reactor, loopback(port.port()));
        await("it connects", () -> client.socket() != null);
        reactor.execute(() -> client.send(new byte[1]));
        await("it goes quiet", () -> happened.contains("quiet"));
        assertThat(happened).containsExactly("readable", "readable", "readable", "quiet");
    }

    private Socket.Events neverReading(Reactor reactor, Socket socket) {
        return new Socket.Events() {
            @Override
            public void onReadable() {
                happened.add("readable");
                if (happened.size() != 3) return;
                socket.wantReads(false);
                reactor.schedule(20, () -> happened.add("quiet"));
            }

            @Override
            public void onWritable() {
                happened.add("writable");
            }
        };
    }

    @Test
    void aTransferSendsARangeOfAFileAndFailsPastItsEnd() throws IOException {
        disk().writeAll(path("file"), new byte[] {1, 2, 3, 4});
        Reactor reactor = world().startReactor("reactor");
        ServerSocket port = bind(0);
        Peer server = Peer.accepting(reactor, port);
        Peer client = Peer.connecting(reactor, loopback(port.port()));
        await("it connects", () -> client.socket() != null);
        reactor.execute(() -> {
            try (DiskFile file = disk().open(path("file"))) {
                for (long at = 1; at < 10; ) at += client.socket().transfer(file, at, 10 - at);
            } catch (IOException e) {
                happened.add(e.getClass().getSimpleName());
                client.socket().close();
            }
        });
        await("the server reads the end", server::hasEnded);
        assertThat(server.received()).containsExactly(2, 3, 4);
        assertThat(happened).containsExactly("EOFException");
    }

    @Test
    void aPortIsBoundOnceAndRefusesWhenClosed() throws IOException {
        ServerSocket port = bind(0);
        int number = port.port();
        assertThatThrownBy(() -> bind(number)).isInstanceOf(BindException.class);
        port.close();
        Peer client = Peer.connecting(world().startReactor("reactor"), loopback(number));
        await("it is refused", () -> client.failure() != null);
        assertThat(client.failure()).isInstanceOf(ConnectException.class);
    }

    private ServerSocket bind(int port) throws IOException {
        return world().bind(loopback(port), SYSTEM_BUFFERS);
    }

    private static Address loopback(int port) {
        return new Address("127.0.0.1", port);
    }

    private Disk disk() {
        return world().disk();
    }

    private Path path(String name) {
        return directory().resolve(name);
    }

    private static void assertFails(ThrowingCallable call, Class<? extends IOException> cause) {
        assertThatThrownBy(call).isInstanceOf(UncheckedIOException.class).hasCauseInstanceOf(cause);
    }
}
