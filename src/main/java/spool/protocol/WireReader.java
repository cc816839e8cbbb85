package spool.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.UUID;

/**
 * Reads the wire's primitive types, and throws {@link MalformedMessageException} rather than trust a length. In
 * "flexible" versions a length is a varint, one above its value so that 0 can mean null.
 */
public final class WireReader {
    /** An item can be one byte on the wire and fifty in memory, so a frame's size alone is no bound on the heap. */
    public static final int MAX_ARRAY_ITEMS = 4_000_000;

    private static final int LAST_VARINT_SHIFT = 28;

    private final ByteBuffer bytes;
    private final WireReader whole;
    private final int end;
    private int position;
    private int maxItems = MAX_ARRAY_ITEMS;
    private long items;

    /** Reads from the buffer's position to its limit, and moves neither. */
    public WireReader(ByteBuffer bytes) {
        this.bytes = bytes;
        this.whole = this;
        this.position = bytes.position();
        this.end = bytes.limit();
    }

    public WireReader(byte[] bytes) {
        this(ByteBuffer.wrap(bytes));
    }

    private WireReader(WireReader parent, int start, int end) {
        this.bytes = parent.bytes;
        this.whole = parent.whole;
        this.position = start;
        this.end = end;
    }

    /** Lowers the number of array items that it will read in all. */
    public WireReader limitedTo(long itemCount) {
        maxItems = (int) Math.min(maxItems, itemCount);
        return this;
    }

    public int remaining() {
        return end - position;
    }

    public boolean bool() {
        return int8() != 0;
    }

    public int int8() {
        return bytes.get(take(Byte.BYTES));
    }

    public int int16() {
        return bytes.getShort(take(Short.BYTES));
    }

    public int uint16() {
        return bytes.getChar(take(Short.BYTES));
    }

    public int int32() {
        return bytes.getInt(take(Integer.BYTES));
    }

    public long int64() {
        return bytes.getLong(take(Long.BYTES));
    }

    public double float64() {
        return Double.longBitsToDouble(int64());
    }

    public UUID uuid() {
        return new UUID(int64(), int64());
    }

    public ErrorCode error() {
        return ErrorCode.of(int16());
    }

    /** Seven bits to a byte, lowest first. Those that we read are all counts, sizes and tags, so none is negative. */
    public int unsignedVarint() {
        long value = 0;
        for (int shift = 0; shift <= LAST_VARINT_SHIFT; shift += 7) {
            int next = int8();
            value |= (long) (next & 0x7f) << shift;
            if (next >= 0 && value <= Integer.MAX_VALUE) return (int) value;
        }
        throw new MalformedMessageException("a varint is too large");
    }

    public String string(boolean flexible, boolean nullable) {
        int length = checked(flexible ? unsignedVarint() - 1 : int16(), nullable);
        if (length > Short.MAX_VALUE) throw new MalformedMessageException("a string claims " + length + " bytes");
        if (length < 0) return null;
        var text = new String(copy(length), UTF_8);
        // Each invalid byte decodes to a character of three, which could make the string too long to send back.
        if (length > Short.MAX_VALUE / 3 && text.getBytes(UTF_8).length > Short.MAX_VALUE) {
            throw new MalformedMessageException("a string is not UTF-8");
        }
        return text;
    }

    public byte[] bytes(boolean flexible, boolean nullable) {
        int length = length(flexible, nullable);
        return length < 0 ? null : copy(length);
    }

    /** A view, which lasts as long as the buffer that is being read. */
    public Payload records(boolean flexible, boolean nullable) {
        int length = length(flexible, nullable);
        return length < 0 ? null : new Payload.InMemory(bytes.slice(take(length), length));
    }

    /** Returns -1 for null. */
    public int arrayLength(boolean flexible, boolean nullable) {
        int length = length(flexible, nullable);
        whole.items += Math.max(length, 0);
        if (whole.items > whole.maxItems) {
            throw new MalformedMessageException("more than " + whole.maxItems + " array items");
        }
        return length;
    }

    /** Steps over a tagged field's size and value, and returns a reader of the value. */
    public WireReader taggedValue() {
        int start = take(unsignedVarint());
        return new WireReader(this, start, position);
    }

    void skipTags() {
        for (int tags = unsignedVarint(); tags > 0; tags--) {
            unsignedVarint();
            taggedValue();
        }
    }

    private int length(boolean flexible, boolean nullable) {
        return checked(flexible ? unsignedVarint() - 1 : int32(), nullable);
    }

    private int checked(int length, boolean nullable) {
        if (length < 0 && !nullable) throw new MalformedMessageException("null in a field that can't be null");
        requireBytes(length);
        return Math.max(length, -1);
    }

    private byte[] copy(int length) {
        var copy = new byte[length];
        bytes.get(take(length), copy);
        return copy;
    }

    private int take(int sizeBytes) {
        requireBytes(sizeBytes);
        position += sizeBytes;
        return position - sizeBytes;
    }

    private void requireBytes(int sizeBytes) {
        if (sizeBytes > remaining()) {
            throw new MalformedMessageException(
                    "a field needs " + sizeBytes + " bytes, but " + remaining() + " are left");
        }
    }
}
