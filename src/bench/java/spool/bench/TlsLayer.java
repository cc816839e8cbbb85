package spool.bench;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;

/** The generator's end of a TLS connection. Its buffers are on the heap, where the JDK's ciphers are fastest. */
final class TlsLayer {
    /** Opening a record takes this much room, whatever it holds. */
    static final int RECORD_BYTES = 17 << 10;

    private static final int BUFFER_BYTES = 160 << 10;

    private final SocketChannel channel;
    private final SSLEngine engine;
    private final ByteBuffer incoming = ByteBuffer.allocate(BUFFER_BYTES).flip();
    private final ByteBuffer outgoing = ByteBuffer.allocate(BUFFER_BYTES).flip();

    /** Shakes hands, on a channel that still blocks. */
    TlsLayer(SocketChannel channel, SSLContext context) throws IOException {
        this.channel = channel;
        engine = context.createSSLEngine();
        engine.setUseClientMode(true);
        engine.beginHandshake();
        var nothing = ByteBuffer.allocate(RECORD_BYTES);
        while (engine.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            if (engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP) {
                engine.wrap(ByteBuffer.allocate(0), outgoing.clear());
                channel.write(outgoing.flip());
            } else if (unwrap(nothing) == Status.BUFFER_UNDERFLOW) {
                receive();
            }
        }
    }

    /** Reads the socket once. */
    void receive() throws IOException {
        if (channel.read(incoming.compact()) < 0) throw new EOFException("The broker closed the connection");
        incoming.flip();
    }

    /** Decrypts what was received. Returns whether it stopped for lack of room. */
    boolean open(ByteBuffer into) throws IOException {
        Status status = Status.OK;
        while (status == Status.OK && incoming.hasRemaining()) status = unwrap(into);
        return status == Status.BUFFER_OVERFLOW;
    }

    private Status unwrap(ByteBuffer into) throws IOException {
        Status status = engine.unwrap(incoming, into).getStatus();
        if (status == Status.CLOSED) throw new EOFException("The broker ended the TLS session");
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) task.run();
        return status;
    }

    /** Returns whether all of the bytes, and all earlier ones, have left. */
    boolean write(ByteBuffer bytes) throws IOException {
        while (true) {
            if (outgoing.hasRemaining()) channel.write(outgoing);
            if (outgoing.hasRemaining()) return false;
            if (!bytes.hasRemaining()) return true;
            outgoing.clear();
            while (bytes.hasRemaining() && outgoing.remaining() >= RECORD_BYTES) {
                if (engine.wrap(bytes, outgoing).getStatus() != Status.OK) throw new IOException("Can't encrypt");
            }
            outgoing.flip();
        }
    }
}
