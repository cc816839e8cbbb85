package spool.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import spool.protocol.Payload;
import spool.runtime.Reactor;
import spool.runtime.Socket;

/**
 * The frames that wait for room in a socket. Small pieces leave together in one write; large ranges of files by
 * {@code transferTo}.
 */
final class Outbox {
    /** Below this, a copy costs less than the two extra system calls and packets that zero-copy needs. */
    private static final int MIN_TRANSFER_BYTES = 32 * 1024;

    private static final int MAX_BYTES_PER_TURN = 4 * 1024 * 1024;

    private final Socket socket;
    private final Reactor reactor;
    private final Deque<Payload> pieces = new ArrayDeque<>();
    private int sentOfFirst;
    private long unsentBytes;

    Outbox(Socket socket, Reactor reactor) {
        this.socket = socket;
        this.reactor = reactor;
    }

    void add(List<Payload> frame) {
        for (Payload piece : frame) {
            pieces.add(piece);
            unsentBytes += piece.sizeBytes();
        }
    }

    long unsentBytes() {
        return unsentBytes;
    }

    /** Sends what the socket takes, and asks to hear of it again if any is left. */
    void send() throws IOException {
        long stopAt = Math.max(0, unsentBytes - MAX_BYTES_PER_TURN);
        try {
            boolean hasRoom = true;
            while (hasRoom && unsentBytes > stopAt) {
                hasRoom = isTransferred(pieces.element()) ? transferFirst() : writeSmallPieces();
            }
        } catch (UncheckedIOException e) {
            throw e.getCause(); // The file was deleted or truncated under this reply.
        }
        socket.wantWrites(unsentBytes > 0);
    }

    private static boolean isTransferred(Payload piece) {
        return piece instanceof Payload.InFile && piece.sizeBytes() >= MIN_TRANSFER_BYTES;
    }

    private boolean transferFirst() throws IOException {
        var range = (Payload.InFile) pieces.element();
        int wanted = range.sizeBytes() - sentOfFirst;
        return advance((int) socket.transfer(range.file(), range.start() + sentOfFirst, wanted)) == wanted;
    }

    private boolean writeSmallPieces() throws IOException {
        ByteBuffer gathered = reactor.scratch();
        int skip = sentOfFirst;
        for (Payload piece : pieces) {
            int room = gathered.capacity() - gathered.position();
            if (room == 0 || isTransferred(piece)) break;
            piece.copyTo(gathered.limit(gathered.position() + Math.min(room, piece.sizeBytes() - skip)), skip);
            skip = 0;
        }
        int wanted = gathered.flip().remaining();
        return advance(socket.write(gathered)) == wanted;
    }

    private int advance(int sentBytes) {
        unsentBytes -= sentBytes;
        sentOfFirst += sentBytes;
        while (!pieces.isEmpty() && sentOfFirst >= pieces.element().sizeBytes()) {
            sentOfFirst -= pieces.remove().sizeBytes();
        }
        return sentBytes;
    }
}
