package spool.compress;

/**
 * The snappy format. A block is its decoded length as a varint, and then elements. The low two bits of an element's
 * first byte, its tag, say whether it holds literals or a match, and how many bytes the match's distance takes.
 *
 * <p>librdkafka sends one bare block. Java clients send the "xerial" framing of snappy-java: a header, and then blocks,
 * each after its size. The framing is big-endian, unlike all else in this package.
 */
final class Snappy {
    /** The bytes 0x82, "SNAPPY" and 0. No bare block starts so, since its first element would be a match. */
    static final long XERIAL_MAGIC = 0x0059_5050_414E_5382L;

    /** The magic, and two versions. */
    static final int XERIAL_HEADER_BYTES = 16;

    static final int LITERALS = 0;
    static final int NEAR_MATCH = 1; // Three bits of length, and eleven of distance.
    static final int MATCH = 2; // Six bits of length, and two bytes of distance.
    static final int FAR_MATCH = 3; // Six bits of length, and four bytes of distance.

    /** A tag that counts more literals than this says instead, by the excess, how many bytes hold the count. */
    static final int MAX_LITERALS_IN_TAG = 60;

    static final int MIN_NEAR_LENGTH = 4;

    private Snappy() {}
}
