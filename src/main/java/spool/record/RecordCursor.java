package spool.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Walks a batch's records, checking every length, and allocates nothing unless asked for a key, value or header.
 *
 * <p>A record is: length, attributes (one unused byte), timestamp delta, offset delta, key, value, header count,
 * headers. All numbers are varints, and keys and values have their length before them, or -1 for null.
 */
public final class RecordCursor {
    private static final int NULL = -1;

    private final RecordBatch batch;
    private final ByteBuffer bytes;
    private final int limit;
    private int recordsLeft;
    private int position;
    private int end; // Of the current record, or of them all while its length is being read.

    private int recordAt;
    private long timestampDelta;
    private int offsetDeltaAt;
    private int offsetDelta;
    private int keyAt;
    private int keyLength;
    private int valueAt;
    private int valueLength;
    private int headersAt;

    RecordCursor(RecordBatch batch, ByteBuffer records) {
        this(batch, records, records.position(), records.limit());
    }

    RecordCursor(RecordBatch batch, ByteBuffer records, int from, int to) {
        this.batch = batch;
        this.bytes = records;
        this.limit = to;
        this.position = from;
        this.recordsLeft = batch.recordCount();
    }

    /** Moves to the next record, if there is one. */
    public boolean next() {
        end = limit;
        if (recordsLeft <= 0) {
            if (position != end) throw new MalformedBatchException("bytes follow the last record");
            return false;
        }
        recordsLeft--;
        recordAt = position;
        int length = length(0);
        end = position + length;
        skip(1);
        timestampDelta = varlong();
        offsetDeltaAt = position;
        offsetDelta = varint();
        keyLength = length(NULL);
        keyAt = skip(keyLength);
        valueLength = length(NULL);
        valueAt = skip(valueLength);
        headersAt = position;
        for (int headers = length(0); headers > 0; headers--) {
            skip(length(0));
            skip(length(NULL));
        }
        if (position != end) throw new MalformedBatchException("a record is longer than its fields");
        return true;
    }

    public int offsetDelta() {
        return offsetDelta;
    }

    public long offset() {
        return batch.baseOffset() + offsetDelta;
    }

    public long timestamp() {
        return batch.hasLogAppendTime() ? batch.maxTimestamp() : batch.baseTimestamp() + timestampDelta;
    }

    public boolean hasKey() {
        return keyLength != NULL;
    }

    public boolean hasValue() {
        return valueLength != NULL;
    }

    /** A view, or null. */
    public ByteBuffer key() {
        return view(keyAt, keyLength);
    }

    /** A view, or null. */
    public ByteBuffer value() {
        return view(valueAt, valueLength);
    }

    public List<Header> headers() {
        position = headersAt;
        var headers = new ArrayList<Header>();
        for (int count = length(0); count > 0; count--) {
            headers.add(new Header(new String(copyField(), UTF_8), copyField()));
        }
        return headers;
    }

    /** Appends the record as it is. Returns the buffer, or a larger one. */
    ByteBuffer copyTo(ByteBuffer out) {
        return copyFrom(recordAt, Buffers.withRoom(out, end - recordAt));
    }

    /** Likewise, with something added to its timestamp delta. */
    ByteBuffer copyTo(ByteBuffer out, long shiftMs) {
        int length = 1 + Varints.sizeOfSigned(timestampDelta + shiftMs) + end - offsetDeltaAt;
        ByteBuffer roomy = Buffers.withRoom(out, Varints.MAX_INT_BYTES + length);
        Varints.putSigned(roomy, length);
        Varints.putSigned(roomy.put((byte) 0), timestampDelta + shiftMs);
        return copyFrom(offsetDeltaAt, roomy);
    }

    private ByteBuffer copyFrom(int at, ByteBuffer out) {
        return out.put(out.position(), bytes, at, end - at).position(out.position() + end - at);
    }

    private byte[] copyField() {
        int length = length(NULL);
        return Buffers.toArray(view(skip(length), length));
    }

    private ByteBuffer view(int at, int length) {
        return length == NULL ? null : bytes.slice(at, length);
    }

    private int length(int least) {
        int length = varint();
        if (length < least || length > end - position) throw new MalformedBatchException("a bad length: " + length);
        return length;
    }

    /** Returns the position before the step. */
    private int skip(int length) {
        if (length > end - position) throw new MalformedBatchException("a record is cut short");
        int start = position;
        position += Math.max(length, 0);
        return start;
    }

    private int varint() {
        int start = position;
        long value = varlong();
        if (value != (int) value || position - start > Varints.MAX_INT_BYTES) {
            throw new MalformedBatchException("a varint is too large");
        }
        return (int) value;
    }

    private long varlong() {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE && position < end; shift += 7) {
            byte next = bytes.get(position++);
            zigzag |= (long) (next & 0x7f) << shift;
            if (next >= 0) return (zigzag >>> 1) ^ -(zigzag & 1);
        }
        throw new MalformedBatchException("a varint does not end");
    }
}
