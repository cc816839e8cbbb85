package spool.bench;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ResponseHeaderData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Readable;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.utils.internals.ByteUtils;
import spool.harness.Io;

/** A non-blocking connection to a broker, and the framing on it. */
final class Wire implements AutoCloseable {
    static final int CORRELATION_ID_AT = 8;

    private final SocketChannel channel;
    private final ByteBuffer received;
    private final TlsLayer tls; // Null for plain text.

    Wire(Node broker, int maxReplyBytes) {
        this(broker, null, maxReplyBytes);
    }

    /** @param tlsPort null for plain text */
    Wire(Node broker, TlsPort tlsPort, int maxReplyBytes) {
        received = tlsPort == null
                ? ByteBuffer.allocateDirect(maxReplyBytes)
                : ByteBuffer.allocate(maxReplyBytes + TlsLayer.RECORD_BYTES);
        var address = new InetSocketAddress(broker.host(), tlsPort == null ? broker.port() : tlsPort.port());
        channel = Io.unchecked(() -> SocketChannel.open(address).setOption(StandardSocketOptions.TCP_NODELAY, true));
        tls = tlsPort == null ? null : Io.unchecked(() -> new TlsLayer(channel, tlsPort.context()));
        Io.unchecked(() -> channel.configureBlocking(false));
    }

    /** The request as it travels: size, header and body. */
    static ByteBuffer frame(ApiMessage request, short version) {
        var header = new RequestHeader(ApiKeys.forId(request.apiKey()), version, "bench", 0);
        ByteBuffer bytes = RequestUtils.serialize(header.data(), header.headerVersion(), request, version);
        return ByteBuffer.allocate(Integer.BYTES + bytes.remaining())
                .putInt(bytes.remaining())
                .put(bytes)
                .flip();
    }

    /** Reads the reply to that request, from its correlation id on. */
    static <T> T parse(ApiMessage request, short version, ByteBuffer reply, BiFunction<Readable, Short, T> parser) {
        var readable = new ByteBufferAccessor(reply);
        new ResponseHeaderData(readable, ApiKeys.forId(request.apiKey()).responseHeaderVersion(version));
        return parser.apply(readable, version);
    }

    /** Reads the length of a compact array, or of compact bytes. */
    static int compactLength(ByteBuffer reply) {
        return ByteUtils.readUnsignedVarint(reply) - 1;
    }

    static void requireSuccess(short errorCode) {
        if (errorCode != 0) {
            throw new IllegalStateException(Errors.forCode(errorCode).exception());
        }
    }

    SocketChannel channel() {
        return channel;
    }

    /** Returns whether all of the bytes, and all earlier ones, have left. */
    boolean write(ByteBuffer bytes) throws IOException {
        if (tls != null) return tls.write(bytes);
        if (bytes.hasRemaining()) channel.write(bytes);
        return !bytes.hasRemaining();
    }

    /** Reads once, and hands over each whole reply, from its correlation id on. The bytes are only lent. */
    void read(Consumer<ByteBuffer> onReply) throws IOException {
        if (tls == null) {
            if (channel.read(received) < 0) throw new EOFException("The broker closed the connection");
            handOver(onReply, !received.hasRemaining());
            return;
        }
        tls.receive();
        for (boolean isFull = true; isFull; ) {
            isFull = tls.open(received);
            handOver(onReply, isFull);
        }
    }

    private void handOver(Consumer<ByteBuffer> onReply, boolean isFull) throws IOException {
        int filled = received.position();
        int start = 0;
        while (filled - start >= Integer.BYTES) {
            int end = start + Integer.BYTES + received.getInt(start);
            if (end > filled) break;
            onReply.accept(received.limit(end).position(start + Integer.BYTES));
            received.clear();
            start = end;
        }
        if (start == 0 && isFull) throw new IOException("A reply is larger than " + received.capacity() + " bytes");
        if (start > 0) received.limit(filled).position(start).compact();
    }

    /** One request and its reply, for work outside the timed part. Records in it last until the next call. */
    <T> T call(ApiMessage request, short version, BiFunction<Readable, Short, T> parser) {
        var reply = new AtomicReference<T>();

        var once = new Pipeline(this, frame(request, version), 1) {
            @Override
            void onReply(ByteBuffer bytes) {
                reply.set(parse(request, version, bytes, parser));
            }
        };
        Pipeline.drive(List.of(once), pipeline -> pipeline.sent() == 0);
        return reply.get();
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
