package spool.runtime.real;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import spool.runtime.Address;
import spool.runtime.Reactor;
import spool.runtime.ServerSocket;
import spool.runtime.Socket;
import spool.runtime.World;

/** The Selector loop. Each key's attachment knows what to do when the key is ready. */
final class SelectorReactor extends ThreadLoop implements Reactor {
    private static final int SCRATCH_BYTES = 256 * 1024;
    private static final int MAX_ACCEPTS_PER_TURN = 64;
    private static final int ACCEPT_RETRY_MS = 1000;

    interface Ready {
        void onReady(SelectionKey key);
    }

    private final Selector selector;
    private final Executor resolver;
    private final World world;
    private final List<SelectionKey> readyKeys = new ArrayList<>();
    private final Consumer<SelectionKey> collect = readyKeys::add;
    private ByteBuffer scratch;

    SelectorReactor(World world, Executor resolver) {
        this.resolver = resolver;
        this.world = world;
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void sleep(long timeoutMs) {
        try {
            if (timeoutMs == 0) {
                selector.selectNow(collect);
            } else {
                selector.select(collect, timeoutMs);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void interruptSleep(Thread sleeper) {
        selector.wakeup();
    }

    @Override
    void handleEvents() {
        for (int i = 0; i < readyKeys.size(); i++) {
            SelectionKey key = readyKeys.get(i);
            if (key.isValid()) ((Ready) key.attachment()).onReady(key);
        }
        readyKeys.clear();
    }

    @Override
    public void accept(ServerSocket server, Consumer<Socket> onAccepted) {
        var real = (RealServerSocket) server;
        register(real.channel(), SelectionKey.OP_ACCEPT, key -> acceptWaiting(key, real, onAccepted));
    }

    private void acceptWaiting(SelectionKey key, RealServerSocket server, Consumer<Socket> onAccepted) {
        try {
            for (int i = 0; i < MAX_ACCEPTS_PER_TURN; i++) {
                RealSocket socket = server.accept();
                if (socket == null) return;
                onAccepted.accept(socket);
            }
        } catch (IOException e) {
            if (!key.isValid()) return;
            // Most likely out of file descriptors. The key would stay ready, so step back instead of spinning.
            world.logger()
                    .log(Level.WARNING, "Can't accept connections on port " + server.port() + ": " + e.getMessage());
            key.interestOps(0);
            schedule(ACCEPT_RETRY_MS, () -> {
                if (key.isValid()) key.interestOps(SelectionKey.OP_ACCEPT);
            });
        }
    }

    @Override
    public void connect(Address address, Consumer<Socket> onConnected, Consumer<IOException> onFailed) {
        resolver.execute(() -> {
            var resolved = new InetSocketAddress(address.host(), address.port()); // May wait for a name server.
            execute(() -> connect(resolved, onConnected, onFailed));
        });
    }

    private void connect(InetSocketAddress target, Consumer<Socket> onConnected, Consumer<IOException> onFailed) {
        try {
            if (target.isUnresolved()) throw new UnknownHostException("unknown host " + target.getHostString());
            SocketChannel channel = SocketChannel.open();
            var socket = new RealSocket(channel);
            if (channel.connect(target)) {
                onConnected.accept(socket);
            } else {
                register(channel, SelectionKey.OP_CONNECT, key -> finishConnect(key, socket, onConnected, onFailed));
            }
        } catch (IOException e) {
            onFailed.accept(e);
        }
    }

    private static void finishConnect(
            SelectionKey key, RealSocket socket, Consumer<Socket> onConnected, Consumer<IOException> onFailed) {
        try {
            if (!socket.channel().finishConnect()) return;
            key.interestOps(0);
            onConnected.accept(socket);
        } catch (IOException e) {
            socket.close();
            onFailed.accept(e);
        }
    }

    @Override
    public void watch(Socket socket, Socket.Events events) {
        var real = (RealSocket) socket;
        real.watchedBy(register(real.channel(), SelectionKey.OP_READ, real), events);
    }

    private SelectionKey register(SelectableChannel channel, int interest, Ready onReady) {
        try {
            return channel.register(selector, interest, onReady);
        } catch (ClosedChannelException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public World world() {
        return world;
    }

    @Override
    public ByteBuffer scratch() {
        if (scratch == null) scratch = ByteBuffer.allocateDirect(SCRATCH_BYTES);
        return scratch.clear();
    }

    @Override
    void onStopped() {
        for (SelectionKey key : selector.keys()) Channels.closeQuietly(key.channel());
        Channels.closeQuietly(selector);
    }
}
