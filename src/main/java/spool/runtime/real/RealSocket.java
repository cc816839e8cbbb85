package spool.runtime.real;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import spool.runtime.Address;
import spool.runtime.DiskFile;
import spool.runtime.Socket;

/** A connected channel and its key. */
final class RealSocket implements Socket, SelectorReactor.Ready {
    private final SocketChannel channel;
    private SelectionKey key;
    private Events events;

    RealSocket(SocketChannel channel) throws IOException {
        this.channel = channel;
        channel.configureBlocking(false);
        // Spool does its own batching, so whatever it writes should leave at once.
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
    }

    SocketChannel channel() {
        return channel;
    }

    void watchedBy(SelectionKey newKey, Events newEvents) {
        key = newKey;
        events = newEvents;
    }

    @Override
    public void onReady(SelectionKey ready) {
        if (isReadyFor(SelectionKey.OP_WRITE)) events.onWritable();
        if (isReadyFor(SelectionKey.OP_READ)) events.onReadable();
    }

    private boolean isReadyFor(int operation) {
        return key.isValid() && (key.readyOps() & key.interestOps() & operation) != 0;
    }

    @Override
    public int read(ByteBuffer into) throws IOException {
        return channel.read(into);
    }

    @Override
    public int write(ByteBuffer from) throws IOException {
        return channel.write(from);
    }

    @Override
    public long transfer(DiskFile file, long position, long sizeBytes) throws IOException {
        return file.transferTo(position, sizeBytes, channel);
    }

    @Override
    public void wantReads(boolean wanted) {
        want(SelectionKey.OP_READ, wanted);
    }

    @Override
    public void wantWrites(boolean wanted) {
        want(SelectionKey.OP_WRITE, wanted);
    }

    private void want(int operation, boolean wanted) {
        if (!key.isValid()) return;
        int interest = key.interestOps();
        if (((interest & operation) != 0) != wanted) key.interestOps(interest ^ operation);
    }

    @Override
    public Address localAddress() {
        return new Address(
                channel.socket().getLocalAddress().getHostAddress(),
                channel.socket().getLocalPort());
    }

    @Override
    public Address remoteAddress() {
        return new Address(
                channel.socket().getInetAddress().getHostAddress(),
                channel.socket().getPort());
    }

    @Override
    public void close() {
        Channels.closeQuietly(channel);
    }
}
