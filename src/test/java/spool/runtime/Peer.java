package spool.runtime;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A test's end of a connection: it sends what it is given, and keeps what it gets. Use it on its reactor. */
public final class Peer implements Socket.Events {
    private final Reactor reactor;
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();
    private ByteBuffer unsent = ByteBuffer.allocate(0);
    private volatile Socket socket;
    private volatile IOException failure;
    private volatile boolean ended;

    private Peer(Reactor reactor) {
        this.reactor = reactor;
    }

    public static Peer accepting(Reactor reactor, ServerSocket server) {
        var peer = new Peer(reactor);
        reactor.execute(() -> reactor.accept(server, peer::adopt));
        return peer;
    }

    public static Peer connecting(Reactor reactor, Address address) {
        var peer = new Peer(reactor);
        reactor.execute(() -> reactor.connect(address, peer::adopt, failure -> peer.failure = failure));
        return peer;
    }

    private void adopt(Socket connected) {
        reactor.watch(connected, this);
        socket = connected;
    }

    public void send(byte[] bytes) {
        unsent = ByteBuffer.wrap(bytes);
        socket.wantWrites(true);
    }

    @Override
    public void onWritable() {
        try {
            socket.write(unsent);
            socket.wantWrites(unsent.hasRemaining());
        } catch (IOException e) {
            fail(e);
        }
    }

    @Override
    public void onReadable() {
        try {
            ByteBuffer scratch = reactor.scratch();
            int count = socket.read(scratch);
            if (count < 0) {
                socket.close();
                ended = true;
            } else {
                var bytes = new byte[count];
                scratch.flip().get(bytes);
                received.writeBytes(bytes);
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    private void fail(IOException cause) {
        socket.close();
        failure = cause;
    }

    /** Null until connected. */
    public Socket socket() {
        return socket;
    }

    /** Null unless connecting, reading or writing has failed. */
    public IOException failure() {
        return failure;
    }

    public boolean hasEnded() {
        return ended;
    }

    public int unsentBytes() {
        return unsent.remaining();
    }

    public int receivedBytes() {
        return received.size();
    }

    public byte[] received() {
        return received.toByteArray();
    }
}
