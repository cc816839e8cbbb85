package spool.compress;

/** Writes {@link Snappy} in the xerial framing, which every client reads. */
final class SnappyEncoder implements Encoder {
    private static final int BLOCK_BYTES = 64 * 1024;
    private static final int XERIAL_VERSION = 1;
    private static final int MAX_MATCH_LENGTH = 64;
    private static final int MAX_NEAR_LENGTH = 11;
    private static final int MAX_NEAR_DISTANCE = 2047;

    private final MatchFinder finder = new MatchFinder(5, BLOCK_BYTES - 1);

    @Override
    public void encode(Input input, Output output) {
        output.putNumber(Snappy.XERIAL_MAGIC, Long.BYTES);
        output.putNumber(Integer.reverseBytes(XERIAL_VERSION), Integer.BYTES);
        output.putNumber(Integer.reverseBytes(XERIAL_VERSION), Integer.BYTES); // The oldest that can read this.
        do {
            int sizeAt = output.size();
            output.putNumber(0, Integer.BYTES);
            encodeBlock(input.take(Math.min(BLOCK_BYTES, input.remaining())), output);
            output.setNumber(sizeAt, Integer.reverseBytes(output.size() - sizeAt - Integer.BYTES), Integer.BYTES);
        } while (input.hasRemaining());
    }

    private void encodeBlock(Input block, Output output) {
        int length = block.remaining();
        for (; length >= 0x80; length >>>= 7) output.putNumber(length | 0x80, 1);
        output.putNumber(length, 1);
        finder.startHistory(block);
        int restAt = finder.split(block, (literalsAt, literals, distance, matchLength) -> {
            putLiterals(block.bytes(), literalsAt, literals, output);
            putMatch(distance, matchLength, output);
        });
        putLiterals(block.bytes(), restAt, block.end() - restAt, output);
    }

    private static void putLiterals(byte[] bytes, int at, int count, Output output) {
        if (count == 0) return;
        if (count <= Snappy.MAX_LITERALS_IN_TAG) {
            output.putNumber(tag(Snappy.LITERALS, count), 1);
        } else {
            int countBytes = count <= 256 ? 1 : 2;
            int tag = tag(Snappy.LITERALS, Snappy.MAX_LITERALS_IN_TAG + countBytes);
            output.putNumber((count - 1) << 8 | tag, 1 + countBytes);
        }
        output.put(bytes, at, count);
    }

    private static void putMatch(int distance, int matchLength, Output output) {
        int left = matchLength;
        for (; left > MAX_MATCH_LENGTH; left -= MAX_MATCH_LENGTH) {
            output.putNumber(distance << 8 | tag(Snappy.MATCH, MAX_MATCH_LENGTH), 3);
        }
        if (left >= Snappy.MIN_NEAR_LENGTH && left <= MAX_NEAR_LENGTH && distance <= MAX_NEAR_DISTANCE) {
            int tag = distance >>> 8 << 5 | (left - Snappy.MIN_NEAR_LENGTH) << 2 | Snappy.NEAR_MATCH;
            output.putNumber(distance << 8 | tag, 2);
        } else {
            output.putNumber(distance << 8 | tag(Snappy.MATCH, left), 3);
        }
    }

    private static int tag(int kind, int length) {
        return (length - 1) << 2 | kind;
    }
}
