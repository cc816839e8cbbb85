package spool.compress;

/** Writes one {@link Zstd} frame, with its content size, without which some clients' decoders fail. */
final class ZstdEncoder implements Encoder {
    private static final int WINDOW_LOG = 20;
    private static final int WINDOW_BYTES = 1 << WINDOW_LOG;

    private final MatchFinder finder = new MatchFinder(6, WINDOW_BYTES);
    private final ZstdLiteralsEncoder literals = new ZstdLiteralsEncoder();
    private final ZstdSequencesEncoder sequences = new ZstdSequencesEncoder();

    @Override
    public void encode(Input input, Output output) {
        writeHeader(input.remaining(), output);
        finder.startHistory(input);
        do {
            Input block = input.take(Math.min(Zstd.MAX_BLOCK_BYTES, input.remaining()));
            encodeBlock(block, !input.hasRemaining(), output);
        } while (input.hasRemaining());
    }

    private static void writeHeader(int size, Output output) {
        int sizeFormat = size < Zstd.TWO_BYTE_SIZE_BASE ? 0 : size <= 0xffff ? 1 : 2;
        boolean isSingleSegment = size <= WINDOW_BYTES;
        output.putNumber(Zstd.MAGIC, Integer.BYTES);
        output.putNumber(sizeFormat << 6 | (isSingleSegment ? Zstd.SINGLE_SEGMENT : 0), 1);
        if (!isSingleSegment) output.putNumber((WINDOW_LOG - Zstd.MIN_WINDOW_LOG) << 3, 1);
        output.putNumber(sizeFormat == 1 ? size - Zstd.TWO_BYTE_SIZE_BASE : size, 1 << sizeFormat);
    }

    private void encodeBlock(Input block, boolean isLast, Output output) {
        int restAt = finder.split(block, (literalsAt, literalCount, distance, matchLength) -> {
            literals.add(block.bytes(), literalsAt, literalCount);
            sequences.add(literalCount, distance, matchLength);
        });
        literals.add(block.bytes(), restAt, block.end() - restAt);

        output.putNumber(0, Zstd.BLOCK_HEADER_BYTES);
        int start = output.size();
        literals.drainTo(output);
        sequences.drainTo(output);
        int type = Zstd.COMPRESSED;
        if (output.size() - start >= block.remaining()) {
            type = Zstd.RAW;
            output.truncate(start);
            output.put(block);
        }
        int header = (output.size() - start) << 3 | type << 1 | (isLast ? 1 : 0);
        output.setNumber(start - Zstd.BLOCK_HEADER_BYTES, header, Zstd.BLOCK_HEADER_BYTES);
    }
}
