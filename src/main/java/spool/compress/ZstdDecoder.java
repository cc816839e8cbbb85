package spool.compress;

import static spool.compress.DecompressionException.corrupt;

import java.util.Arrays;

/** Reads {@link Zstd} frames, one or several. The output is its own window, so a large window costs nothing. */
final class ZstdDecoder implements Decoder {
    private static final int SKIPPABLE_MAGIC = 0x184D2A50; // With any low four bits.

    /** What level 22 asks for, and the most that the reference decoder, and so any consumer, accepts. */
    private static final int MAX_WINDOW_BYTES = 1 << 27;

    private static final long UNKNOWN_SIZE = -1;

    private record Header(int windowBytes, long contentSize, boolean hasChecksum) {}

    private final ZstdLiteralsDecoder literals = new ZstdLiteralsDecoder();
    private final ZstdSequencesDecoder sequences = new ZstdSequencesDecoder();

    @Override
    public void decode(Input input, Output output) {
        do {
            int magic = input.readInt();
            if (magic == Zstd.MAGIC) {
                decodeFrame(input, output);
            } else if ((magic & ~0xf) == SKIPPABLE_MAGIC) {
                input.skip(input.readInt());
            } else {
                throw corrupt("it is not a zstd frame");
            }
        } while (input.hasRemaining());
    }

    private void decodeFrame(Input input, Output output) {
        Header header = readHeader(input, output);
        int start = output.size();
        literals.startFrame();
        sequences.startFrame(start, header.windowBytes());
        int maxBlockBytes = Math.min(header.windowBytes(), Zstd.MAX_BLOCK_BYTES);
        int blockHeader;
        do {
            blockHeader = (int) input.readNumber(Zstd.BLOCK_HEADER_BYTES);
            decodeBlock(blockHeader >>> 1 & 3, blockHeader >>> 3, maxBlockBytes, input, output);
        } while ((blockHeader & 1) == 0);
        if (header.contentSize() != UNKNOWN_SIZE && header.contentSize() != output.size() - start) {
            throw corrupt("a zstd frame is not as long as it says");
        }
        if (header.hasChecksum() && input.readInt() != (int) XxHash.hash64(output.bytes(), start, output.size())) {
            throw DecompressionException.badChecksum();
        }
    }

    private static Header readHeader(Input input, Output output) {
        int flags = input.readByte();
        if ((flags & Zstd.RESERVED_FLAG) != 0) throw corrupt("a zstd frame has an unknown flag");
        boolean isSingleSegment = (flags & Zstd.SINGLE_SEGMENT) != 0;
        long windowBytes = isSingleSegment ? 0 : windowBytes(input.readByte());
        if (input.readNumber(1 << (flags & 3) >>> 1) != 0) throw corrupt("a zstd frame needs a dictionary");
        long contentSize = UNKNOWN_SIZE;
        int sizeBytes = 1 << (flags >>> 6);
        if (sizeBytes > 1 || isSingleSegment) {
            contentSize = input.readNumber(sizeBytes) + (sizeBytes == 2 ? Zstd.TWO_BYTE_SIZE_BASE : 0);
            output.checkFits(contentSize);
        }
        if (isSingleSegment) windowBytes = contentSize;
        if (windowBytes > MAX_WINDOW_BYTES) throw corrupt("a zstd frame has a window of over 128 MiB");
        return new Header((int) windowBytes, contentSize, (flags & Zstd.CHECKSUM) != 0);
    }

    /** A power of two, and some eighths of it more. */
    private static long windowBytes(int descriptor) {
        long base = 1L << (Zstd.MIN_WINDOW_LOG + (descriptor >>> 3));
        return base + base / 8 * (descriptor & 7);
    }

    private void decodeBlock(int type, int size, int maxBytes, Input input, Output output) {
        if (size > maxBytes) throw blockTooLarge();
        switch (type) {
            case Zstd.RAW -> output.put(input.take(size));
            case Zstd.RUN -> {
                byte value = (byte) input.readByte();
                Arrays.fill(output.reserve(Zstd.MAX_BLOCK_BYTES), output.size(), output.size() + size, value);
                output.advance(size);
            }
            case Zstd.COMPRESSED -> {
                Input block = input.take(size);
                output.reserve(Zstd.MAX_BLOCK_BYTES);
                sequences.decode(block, literals.decode(block), output, maxBytes);
            }
            default -> throw corrupt("a zstd block has an unknown type");
        }
    }

    static DecompressionException blockTooLarge() {
        return corrupt("a zstd block is larger than its frame allows");
    }
}
