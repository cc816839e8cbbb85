package spool.log;

import java.nio.ByteBuffer;
import spool.protocol.Payload;
import spool.record.RecordBatch;
import spool.runtime.DiskFile;

/** Walks the batches in part of a file, reading a window at a time. One scanner can be used again and again. */
public final class BatchScanner {
    private final ByteBuffer window;
    private DiskFile file;
    private long windowStart;
    private long position;
    private long end;
    private RecordBatch header;
    private boolean sawLargeBatch;

    /** @param window small to hop from header to header, or large to read whole batches */
    public BatchScanner(ByteBuffer window) {
        this.window = window;
    }

    public BatchScanner over(DiskFile newFile, long from, long to) {
        file = newFile;
        position = from;
        end = to;
        header = null;
        windowStart = from;
        window.limit(0);
        return this;
    }

    /** Moves to the next batch. False at the end, and before anything that is not a header with its whole batch. */
    public boolean next() {
        if (header != null) position += header.sizeBytes();
        header = null;
        if (end - position < RecordBatch.HEADER_BYTES) return false;
        var found = new RecordBatch(read(RecordBatch.HEADER_BYTES));
        if (!found.hasSoundHeader() || found.sizeBytes() > end - position) return false;
        header = found;
        sawLargeBatch = found.sizeBytes() > window.capacity();
        return true;
    }

    /** Gives up on whatever is at the current position. */
    void skipByte() {
        header = null;
        position++;
    }

    boolean isAtEnd() {
        return position + (header == null ? 0 : header.sizeBytes()) >= end;
    }

    /** Where the current batch starts, or where the scan stopped. */
    public long position() {
        return position;
    }

    /** The current batch, of which only the header may have been read. It lasts until the next call. */
    public RecordBatch header() {
        return header;
    }

    /** The whole of the current batch. It lasts until {@link #next}. */
    public RecordBatch batch() {
        header = new RecordBatch(read(header.sizeBytes()));
        return header;
    }

    private ByteBuffer read(int sizeBytes) {
        if (sizeBytes > window.capacity()) return new Payload.InFile(file, position, sizeBytes).toBuffer();
        if (position + sizeBytes > windowStart + window.limit()) {
            windowStart = position;
            // Batches tend to be alike, and a window that can't reach the next header is read for nothing.
            long wantedBytes = sawLargeBatch ? sizeBytes : Math.min(window.capacity(), end - position);
            file.read(window.clear().limit((int) wantedBytes), position);
        }
        return window.slice((int) (position - windowStart), sizeBytes);
    }
}
