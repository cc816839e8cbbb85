package spool.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import spool.record.Buffers;
import spool.record.Varints;

/** Writes the wire's primitive types. Record batches are not copied in: they are spliced between the other bytes. */
public final class WireWriter {
    private static final int FIRST_CAPACITY = 96;

    private record Splice(int position, Payload payload) {}

    private ByteBuffer bytes = ByteBuffer.allocate(FIRST_CAPACITY);
    private List<Splice> splices = List.of();

    /** Leaves room for the size that {@link #finishFrame} fills in. */
    static WireWriter forFrame() {
        var out = new WireWriter();
        out.int32(0);
        return out;
    }

    public void bool(boolean value) {
        int8(value ? 1 : 0);
    }

    public void int8(int value) {
        require(value == (byte) value, "fit in an int8");
        room(Byte.BYTES).put((byte) value);
    }

    public void int16(int value) {
        require(value == (short) value, "fit in an int16");
        room(Short.BYTES).putShort((short) value);
    }

    public void uint16(int value) {
        require(value == (char) value, "fit in a uint16");
        room(Short.BYTES).putChar((char) value);
    }

    public void int32(int value) {
        room(Integer.BYTES).putInt(value);
    }

    public void int64(long value) {
        room(Long.BYTES).putLong(value);
    }

    public void float64(double value) {
        int64(Double.doubleToRawLongBits(value));
    }

    public void uuid(UUID value) {
        int64(value.getMostSignificantBits());
        int64(value.getLeastSignificantBits());
    }

    public void error(ErrorCode value) {
        int16(value.code());
    }

    public void unsignedVarint(int value) {
        Varints.putUnsigned(room(Varints.MAX_INT_BYTES), Integer.toUnsignedLong(value));
    }

    public void string(String value, boolean flexible, boolean nullable) {
        require(value != null || nullable, "have a value");
        byte[] encoded = value == null ? null : value.getBytes(UTF_8);
        int length = value == null ? -1 : encoded.length;
        require(length <= Short.MAX_VALUE, "be at most 32,767 bytes long");
        if (flexible) {
            unsignedVarint(length + 1);
        } else {
            int16(length);
        }
        if (value != null) room(length).put(encoded);
    }

    public void bytes(byte[] value, boolean flexible, boolean nullable) {
        length(value == null ? -1 : value.length, flexible, nullable);
        if (value != null) room(value.length).put(value);
    }

    public void records(Payload value, boolean flexible, boolean nullable) {
        length(value == null ? -1 : value.sizeBytes(), flexible, nullable);
        if (value == null || value.sizeBytes() == 0) return;
        if (splices.isEmpty()) splices = new ArrayList<>();
        splices.add(new Splice(bytes.position(), value));
    }

    /** Returns whether there are items, which must follow. */
    public boolean arrayLength(List<?> items, boolean flexible, boolean nullable) {
        length(items == null ? -1 : items.size(), flexible, nullable);
        return items != null && !items.isEmpty();
    }

    /** Marks a nullable structure as present or not, and returns which. */
    public boolean presence(boolean present) {
        int8(present ? 1 : -1);
        return present;
    }

    public void tagged(int tag, WireWriter value) {
        byte[] encoded = value.toBytes();
        unsignedVarint(tag);
        unsignedVarint(encoded.length);
        room(encoded.length).put(encoded);
    }

    /** Everything that was written, spliced batches included. */
    public byte[] toBytes() {
        var all = ByteBuffer.allocate(sizeBytes());
        for (Payload piece : pieces()) piece.copyTo(all.limit(all.position() + piece.sizeBytes()), 0);
        return all.array();
    }

    List<Payload> finishFrame() {
        bytes.putInt(0, sizeBytes() - Integer.BYTES);
        return pieces();
    }

    private int sizeBytes() {
        int size = bytes.position();
        for (Splice splice : splices) size = Math.addExact(size, splice.payload.sizeBytes());
        return size;
    }

    private List<Payload> pieces() {
        if (splices.isEmpty()) return List.of(between(0, bytes.position()));
        var pieces = new ArrayList<Payload>(2 * splices.size() + 1);
        int start = 0;
        for (Splice splice : splices) {
            pieces.add(between(start, splice.position));
            pieces.add(splice.payload);
            start = splice.position;
        }
        if (start < bytes.position()) pieces.add(between(start, bytes.position()));
        return pieces;
    }

    private Payload between(int start, int end) {
        return new Payload.InMemory(ByteBuffer.wrap(bytes.array(), start, end - start));
    }

    private void length(int length, boolean flexible, boolean nullable) {
        require(length >= 0 || nullable, "have a value");
        if (flexible) {
            unsignedVarint(length + 1);
        } else {
            int32(length);
        }
    }

    private ByteBuffer room(int sizeBytes) {
        bytes = Buffers.withRoom(bytes, sizeBytes);
        return bytes;
    }

    private static void require(boolean holds, String what) {
        if (!holds) throw new IllegalArgumentException("A field must " + what);
    }
}
