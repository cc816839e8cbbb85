package spool.log;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import spool.protocol.Payload;
import spool.record.Buffers;
import spool.runtime.DiskFile;

/**
 * A file of frames, each flushed before the next is written, so that only the last can be torn. A frame is an int32
 * length, a CRC32C and the payload. The checksum also covers a seed and the frame's position, so that old frames in a
 * file that is being reused do not pass for new ones.
 */
final class FrameFile {
    static final int HEADER_BYTES = 2 * Integer.BYTES;

    interface Visitor {
        /** The payload lasts until this returns. */
        void onFrame(ByteBuffer payload, long position);
    }

    private final DiskFile file;
    private final long seed;
    private long endPosition;

    FrameFile(DiskFile file, long seed) {
        this.file = file;
        this.seed = seed;
    }

    /**
     * Reads up to the first frame that is not whole, which is where appends will go, and makes what it read durable.
     */
    void recover(Visitor visitor) {
        long size = file.size();
        var header = ByteBuffer.allocate(HEADER_BYTES);
        ByteBuffer payload = ByteBuffer.allocate(0);
        long lastPosition = endPosition;
        while (size - endPosition > HEADER_BYTES) {
            file.read(header.clear(), endPosition);
            int length = header.getInt(0);
            if (length <= 0 || length > size - endPosition - HEADER_BYTES) break;
            payload = Buffers.withRoom(payload.clear(), length).limit(length);
            file.read(payload, endPosition + HEADER_BYTES);
            if (checksum(payload.flip()) != header.getInt(Integer.BYTES)) break;
            visitor.onFrame(payload, endPosition);
            lastPosition = endPosition;
            endPosition += HEADER_BYTES + length;
        }
        if (endPosition == 0) return;
        // If the last frame's flush failed, the system shows its bytes but will never write them unless asked anew.
        file.write(lastPosition, new Payload.InFile(file, lastPosition, (int) (endPosition - lastPosition)).toBuffer());
        file.flush();
    }

    /** @param frame the payload, from {@link #HEADER_BYTES} to the limit, with room before it for the header */
    void appendAndFlush(ByteBuffer frame) {
        int length = frame.limit() - HEADER_BYTES;
        frame.putInt(0, length).putInt(Integer.BYTES, checksum(frame.position(HEADER_BYTES)));
        file.write(endPosition, frame.position(0));
        file.flush();
        endPosition += frame.limit();
    }

    /** The same frames, under the handle that they have after a rename. */
    FrameFile movedTo(DiskFile renamed) {
        var moved = new FrameFile(renamed, seed);
        moved.endPosition = endPosition;
        return moved;
    }

    long endPosition() {
        return endPosition;
    }

    DiskFile file() {
        return file;
    }

    private int checksum(ByteBuffer payload) {
        var crc = new CRC32C();
        crc.update(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(seed)
                .putLong(endPosition)
                .array());
        crc.update(payload.duplicate());
        return (int) crc.getValue();
    }
}
