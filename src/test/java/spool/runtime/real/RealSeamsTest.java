package spool.runtime.real;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import spool.runtime.Address;
import spool.runtime.Peer;
import spool.runtime.Reactor;
import spool.runtime.SeamContract;
import spool.runtime.ServerSocket;
import spool.runtime.World;

class RealSeamsTest extends SeamContract {
    private static final long PATIENCE_NS = TimeUnit.SECONDS.toNanos(30);

    private final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final RealWorld world = new RealWorld(new ConsoleLogger(System.err, Level.WARNING), failures::add);

    @TempDir
    Path directory;

    @AfterEach
    void closeTheWorld() {
        world.close();
        assertThat(failures).isEmpty();
    }

    @Override
    protected World world() {
        return world;
    }

    @Override
    protected Path directory() {
        return directory;
    }

    @Override
    protected void await(String what, BooleanSupplier condition) {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(failures).isEmpty();
            assertThat(System.nanoTime() - startNs).as(what).isLessThan(PATIENCE_NS);
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Test
    void closingEndsEveryThreadAndConnection() throws IOException {
        var threads = new CopyOnWriteArrayList<Thread>();
        Reactor reactor = world.startReactor("reactor");
        for (Executor executor : List.of(reactor, world.startLoop("loop"), world.startPool("pool", 1))) {
            executor.execute(() -> threads.add(Thread.currentThread()));
        }
        ServerSocket port = world.bind(new Address("127.0.0.1", 0), SYSTEM_BUFFERS);
        Peer server = Peer.accepting(reactor, port);
        try (var client = SocketChannel.open(new InetSocketAddress("127.0.0.1", port.port()))) {
            await("all are running", () -> threads.size() == 3 && server.socket() != null);
            world.close();
            await("no thread is left", () -> threads.stream().noneMatch(Thread::isAlive));
            assertThat(client.read(ByteBuffer.allocate(1))).isEqualTo(-1);
        }
    }
}
