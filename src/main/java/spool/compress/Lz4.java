package spool.compress;

/**
 * The LZ4 frame format: a magic number, a descriptor with its own checksum, blocks that each follow their size, and a
 * size of zero. In a block, a sequence is a token, literals, and two bytes of distance. The token's halves are the two
 * lengths; a half that is full is continued by bytes that add to it. The last sequence has only literals.
 */
final class Lz4 {
    static final int MAGIC = 0x184D2204;

    // The descriptor's first byte. Its second gives the largest size of a block.
    static final int VERSION_1 = 0x40;
    static final int INDEPENDENT_BLOCKS = 0x20;
    static final int BLOCK_CHECKSUMS = 0x10;
    static final int CONTENT_SIZE = 0x08;
    static final int CONTENT_CHECKSUM = 0x04;

    static final int SMALLEST_SIZE_CODE = 4;

    /** Set in the size of a block that is not compressed. */
    static final int STORED = 0x8000_0000;

    static final int FULL_HALF = 15;
    static final int MIN_MATCH = 4;

    // The reference decoder copies without looking, and so demands that no match comes near the end of a block.
    static final int LAST_LITERALS = 5;
    static final int LAST_MATCH_MARGIN = 12;

    private Lz4() {}

    static int maxBlockBytes(int sizeCode) {
        return 1 << (8 + 2 * sizeCode);
    }

    static int descriptorChecksum(byte[] bytes, int from, int to) {
        return XxHash.hash32(bytes, from, to) >>> 8 & 0xff;
    }
}
