package spool.compress;

/**
 * The Zstandard format, RFC 8878. A frame is a header and blocks, whose matches may reach into the blocks before them,
 * as far as the frame's <i>window</i>. A compressed block has two sections: all its literals, and then its sequences.
 */
final class Zstd {
    static final int MAGIC = 0xFD2FB528;
    static final int MAX_BLOCK_BYTES = 128 * 1024;
    static final int MIN_WINDOW_LOG = 10;

    // A frame header's first byte. Its top two bits size the content size, and its low two the dictionary id.
    static final int SINGLE_SEGMENT = 0x20; // The window is the whole content.
    static final int RESERVED_FLAG = 0x08;
    static final int CHECKSUM = 0x04;

    /** A content size of two bytes counts from here. */
    static final int TWO_BYTE_SIZE_BASE = 256;

    /** One bit that marks the last block, two of type, and the size. */
    static final int BLOCK_HEADER_BYTES = 3;

    // The types of a block or of its literals, and the modes of a sequence field's table.
    static final int RAW = 0;
    static final int PREDEFINED = 0;
    static final int RUN = 1; // One value, repeated.
    static final int COMPRESSED = 2;
    static final int REUSED = 3; // Compressed with the table that was last used.

    /** Literals may be cut into this many streams, which a processor can decode side by side. */
    static final int STREAMS = 4;

    // A count of sequences takes one, two or three bytes.
    static final int TWO_BYTE_COUNT = 0x80;
    static final int THREE_BYTE_COUNT = 0x7f00;

    private Zstd() {}

    /** The width of each of the two sizes in the header of compressed literals. Format 0 has a single stream. */
    static int literalSizeBits(int format) {
        return format == 0 ? 10 : 6 + 4 * format;
    }

    /** How many literals each stream but the last holds. */
    static int literalsPerStream(int count) {
        return (count + STREAMS - 1) / STREAMS;
    }
}
