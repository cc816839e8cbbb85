package spool.tools;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import spool.record.Buffers;
import spool.runtime.Refusal;

/** Cuts a stream of bytes into lines, which end at LF, CR, CRLF or the end of the stream. Nothing is decoded. */
final class LineReader {
    private static final int CHUNK_BYTES = 256 * 1024;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final InputStream in;
    private final int maxLineBytes;
    private ByteBuffer buffer = ByteBuffer.allocate(CHUNK_BYTES); // Up to its position, the line that has not ended.
    private long lineCount;
    private boolean followsCr;
    private boolean hasEnded;

    LineReader(InputStream in, int maxLineBytes) {
        this.in = in;
        this.maxLineBytes = maxLineBytes;
    }

    boolean hasEnded() {
        return hasEnded;
    }

    /** Waits for input once, and returns the lines that it completed: one from a keyboard, thousands from a file. */
    List<byte[]> read() {
        if (buffer.position() > maxLineBytes) {
            throw new Refusal(
                    "Line " + (lineCount + 1) + " is over max.request.size, which is " + maxLineBytes + " bytes");
        }
        buffer = Buffers.withRoom(buffer, CHUNK_BYTES / 2);
        byte[] bytes = buffer.array();
        int from = buffer.position();
        int count = fill();
        hasEnded = count < 0;
        if (hasEnded) return from == 0 ? List.of() : List.of(line(bytes, 0, from));

        var lines = new ArrayList<byte[]>();
        int end = from + count;
        int start = 0;
        for (int at = lineEnd(bytes, from, end); at < end; at = lineEnd(bytes, start, end)) {
            boolean endsCrLf = followsCr && at == start && bytes[at] == '\n';
            if (!endsCrLf) lines.add(line(bytes, start, at));
            followsCr = bytes[at] == '\r';
            start = at + 1;
        }
        if (start > 0) System.arraycopy(bytes, start, bytes, 0, end - start);
        buffer.position(end - start);
        return lines;
    }

    private int fill() {
        try {
            return in.read(buffer.array(), buffer.position(), buffer.remaining());
        } catch (IOException e) {
            throw new Refusal("Can't read standard input: " + e.getMessage(), e);
        }
    }

    private static int lineEnd(byte[] bytes, int from, int end) {
        int at = from;
        while (at < end && bytes[at] != '\n' && bytes[at] != '\r') at++;
        return at;
    }

    /** The mark that some editors put at the start of a file is no part of its first record. */
    private byte[] line(byte[] bytes, int start, int end) {
        int markEnd = start + BYTE_ORDER_MARK.length;
        boolean isMarked = lineCount++ == 0
                && markEnd <= end
                && Arrays.equals(bytes, start, markEnd, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length);
        return Arrays.copyOfRange(bytes, isMarked ? markEnd : start, end);
    }
}
