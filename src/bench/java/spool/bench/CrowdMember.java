package spool.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Readable;
import spool.harness.Io;

/** One member of a {@link Crowd}. It has a connection, and one request on it at a time. */
abstract class CrowdMember {
    static final int REBALANCE_TIMEOUT_MS = 300_000;

    private static final int MAX_REPLY_BYTES = 96 << 10;

    record Place(Node coordinator, String group, Topic topic) {}

    final Place place;
    int epoch;
    List<Integer> owned = List.of();

    private final Wire wire;
    private Consumer<ByteBuffer> onReply;
    private long dueNanos = System.nanoTime();
    private boolean isLeaving;
    private boolean hasSentLeave;

    CrowdMember(Place place) {
        this.place = place;
        wire = new Wire(place.coordinator(), MAX_REPLY_BYTES);
        // The broker has accepted the connection before the clock starts.
        wire.call(new ApiVersionsRequestData(), (short) 0, ApiVersionsResponseData::new);
    }

    /** Sends whichever request the member's state calls for. */
    abstract void step();

    abstract void leave();

    final void stepIfDue(long nowNanos) {
        if (onReply != null || hasSentLeave) return;
        hasSentLeave = isLeaving;
        if (isLeaving) {
            leave();
        } else if (nowNanos - dueNanos >= 0) {
            step();
        }
    }

    final void stepAfter(int delayMs) {
        dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delayMs);
    }

    final <T> void send(ApiMessage request, int version, BiFunction<Readable, Short, T> parser, Consumer<T> then) {
        onReply = bytes -> {
            onReply = null;
            then.accept(Wire.parse(request, (short) version, bytes, parser));
        };
        ByteBuffer frame = Wire.frame(request, (short) version);
        while (frame.hasRemaining()) Io.unchecked(() -> wire.channel().write(frame));
    }

    final void onReadable() {
        try {
            wire.read(bytes -> onReply.accept(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    final void startLeaving() {
        isLeaving = true;
    }

    final boolean hasLeft() {
        return hasSentLeave && onReply == null;
    }

    final SocketChannel channel() {
        return wire.channel();
    }

    final void close() {
        wire.close();
    }
}
