package spool.bench;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Renumbers a batch without reading its payload again. A CRC is linear: flipping one bit of the input flips a fixed
 * set of the checksum's bits, whatever the other input bits are. So it is enough to learn that set once for each bit
 * of the sequence number.
 */
final class Sequencer {
    private static final int CRC_AT = 17;
    private static final int CHECKED_FROM = 21;
    private static final int SEQUENCE_AT = 53;

    private final int crcAtZero;
    private final int[] flips = new int[Integer.SIZE];

    Sequencer(ByteBuffer batch) {
        var copy = ByteBuffer.allocate(batch.remaining()).put(batch.duplicate());
        crcAtZero = checksum(copy, 0);
        Arrays.setAll(flips, bit -> checksum(copy, 1 << bit) ^ crcAtZero);
    }

    private static int checksum(ByteBuffer batch, int sequence) {
        var crc = new CRC32C();
        crc.update(batch.putInt(SEQUENCE_AT, sequence).position(CHECKED_FROM));
        return (int) crc.getValue();
    }

    /** Stamps the copies of the batch that lie at those distances from a position. */
    void stamp(int sequence, ByteBuffer buffer, int position, int[] distances) {
        int crc = crcAtZero;
        for (int bits = sequence; bits != 0; bits &= bits - 1) crc ^= flips[Integer.numberOfTrailingZeros(bits)];
        for (int distance : distances) {
            buffer.putInt(position + distance + SEQUENCE_AT, sequence).putInt(position + distance + CRC_AT, crc);
        }
    }
}
