package spool.compress;

/** Writes an {@link Lz4} frame as Kafka's Java client does: independent blocks of 64 KiB, and no optional field. */
final class Lz4Encoder implements Encoder {
    private static final int BLOCK_BYTES = Lz4.maxBlockBytes(Lz4.SMALLEST_SIZE_CODE);

    private final MatchFinder finder = new MatchFinder(5, BLOCK_BYTES - 1);

    @Override
    public void encode(Input input, Output output) {
        output.putNumber(Lz4.MAGIC, Integer.BYTES);
        int descriptorAt = output.size();
        output.putNumber(Lz4.VERSION_1 | Lz4.INDEPENDENT_BLOCKS, 1);
        output.putNumber(Lz4.SMALLEST_SIZE_CODE << 4, 1);
        output.putNumber(Lz4.descriptorChecksum(output.bytes(), descriptorAt, output.size()), 1);
        while (input.hasRemaining()) encodeBlock(input.take(Math.min(BLOCK_BYTES, input.remaining())), output);
        output.putNumber(0, Integer.BYTES);
    }

    private void encodeBlock(Input block, Output output) {
        output.putNumber(block.remaining() | Lz4.STORED, Integer.BYTES);
        int start = output.size();
        finder.startHistory(block);
        int restAt = finder.split(block, (literalsAt, literals, distance, matchLength) -> {
            putTokenAndLiterals(block.bytes(), literalsAt, literals, matchLength - Lz4.MIN_MATCH, output);
            output.putNumber(distance, 2);
            putExtraLength(matchLength - Lz4.MIN_MATCH, output);
        });
        putTokenAndLiterals(block.bytes(), restAt, block.end() - restAt, 0, output);
        if (output.size() - start < block.remaining()) {
            output.setNumber(start - Integer.BYTES, output.size() - start, Integer.BYTES);
        } else {
            output.truncate(start);
            output.put(block);
        }
    }

    private static void putTokenAndLiterals(byte[] bytes, int at, int literals, int matchExcess, Output output) {
        output.putNumber(Math.min(literals, Lz4.FULL_HALF) << 4 | Math.min(matchExcess, Lz4.FULL_HALF), 1);
        putExtraLength(literals, output);
        output.put(bytes, at, literals);
    }

    private static void putExtraLength(int length, Output output) {
        for (int left = length - Lz4.FULL_HALF; left >= 0; left -= 255) output.putNumber(Math.min(left, 255), 1);
    }
}
