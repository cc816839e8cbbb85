package spool.compress;

import static spool.compress.DecompressionException.corrupt;

/**
 * Reads one {@link Lz4} frame. Kafka's Java client reads no second frame, and no block that leans on the one before.
 */
final class Lz4Decoder implements Decoder {
    private static final int OPTIONAL_FIELDS = Lz4.BLOCK_CHECKSUMS | Lz4.CONTENT_SIZE | Lz4.CONTENT_CHECKSUM;
    private static final int SIZE_CODE_BITS = 0x70;

    private record Descriptor(int flags, int maxBlockBytes, long contentSize) {
        boolean has(int flag) {
            return (flags & flag) != 0;
        }
    }

    @Override
    public void decode(Input input, Output output) {
        if (input.readInt() != Lz4.MAGIC) throw corrupt("it is not an lz4 frame");
        Descriptor frame = readDescriptor(input);
        output.checkFits(frame.contentSize());
        boolean hadEmptyBlock = false;
        for (int header = input.readInt(); header != 0; header = input.readInt()) {
            if (hadEmptyBlock) throw corrupt("Java consumers take an empty lz4 block for the frame's end");
            hadEmptyBlock = header == Lz4.STORED;
            Input block = input.take(header & ~Lz4.STORED);
            if (block.remaining() > frame.maxBlockBytes()) throw blockTooLarge();
            if (frame.has(Lz4.BLOCK_CHECKSUMS)) verify(input.readInt(), block.bytes(), block.position(), block.end());
            if ((header & Lz4.STORED) != 0) {
                output.put(block);
            } else {
                decodeBlock(block, frame.maxBlockBytes(), output);
            }
        }
        if (frame.has(Lz4.CONTENT_CHECKSUM)) verify(input.readInt(), output.bytes(), 0, output.size());
        if (frame.has(Lz4.CONTENT_SIZE) && frame.contentSize() != output.size()) {
            throw corrupt("the lz4 frame is not as long as it says");
        }
        if (input.hasRemaining()) throw corrupt("bytes follow the lz4 frame");
    }

    private static Descriptor readDescriptor(Input input) {
        int start = input.position();
        int flags = input.readByte();
        int sizes = input.readByte();
        if ((flags & ~OPTIONAL_FIELDS & ~Lz4.INDEPENDENT_BLOCKS) != Lz4.VERSION_1) {
            throw corrupt("the lz4 frame has an unknown version or flag, or needs a dictionary");
        }
        if ((flags & Lz4.INDEPENDENT_BLOCKS) == 0) {
            throw corrupt("the lz4 frame has linked blocks, which Java consumers can't read");
        }
        if ((sizes & ~SIZE_CODE_BITS) != 0 || sizes >>> 4 < Lz4.SMALLEST_SIZE_CODE) {
            throw corrupt("the lz4 frame has an unknown block size");
        }
        long contentSize = input.readNumber((flags & Lz4.CONTENT_SIZE) == 0 ? 0 : Long.BYTES);
        int checksum = Lz4.descriptorChecksum(input.bytes(), start, input.position());
        if (input.readByte() != checksum) throw DecompressionException.badChecksum();
        return new Descriptor(flags, Lz4.maxBlockBytes(sizes >>> 4), contentSize);
    }

    private static void verify(int checksum, byte[] bytes, int from, int to) {
        if (XxHash.hash32(bytes, from, to) != checksum) throw DecompressionException.badChecksum();
    }

    private static void decodeBlock(Input block, int maxBytes, Output output) {
        int size;
        while ((size = expand(block, output.bytes(), output.size(), output.room(), maxBytes)) < 0) {
            if (output.room() >= maxBytes) throw blockTooLarge();
            output.grow();
        }
        output.advance(size);
    }

    /**
     * Returns the decoded size, or -1 if it needs more room. Starting again then is rare, and keeps this loop tight.
     *
     * <p>Do not break this up. Under 325 bytes of bytecode HotSpot inlines it into its callers' loops, and then the
     * {@code decode-lz4} row of the benchmark loses a quarter or more.
     */
    private static int expand(Input block, byte[] out, int start, int room, int maxBytes) {
        byte[] in = block.bytes();
        int inAt = block.position();
        int inEnd = block.end();
        int outAt = start;
        int outEnd = start + Math.min(room, maxBytes);
        int lastMatchAt = -1;
        while (true) {
            int token = in[inAt++] & 0xff;
            int literals = token >>> 4;
            if (literals == Lz4.FULL_HALF) {
                int fullBytes = fullBytes(in, inAt, inEnd);
                inAt += fullBytes;
                literals += 255 * fullBytes + (in[inAt++] & 0xff);
            }
            if (literals > inEnd - inAt) throw Input.cutShort();
            if (literals > outEnd - outAt) return -1;
            Bytes.copy(in, inAt, out, outAt, literals);
            inAt += literals;
            outAt += literals;
            if (inAt == inEnd) {
                boolean endsWell =
                        literals >= Lz4.LAST_LITERALS && lastMatchAt - start <= maxBytes - Lz4.LAST_MATCH_MARGIN;
                if (lastMatchAt >= 0 && !endsWell) throw corrupt("an lz4 block has a match too near its end");
                return outAt - start;
            }

            int distance = Bytes.intAt(in, inAt) & 0xffff;
            inAt += 2;
            int length = (token & Lz4.FULL_HALF) + Lz4.MIN_MATCH;
            if (length == Lz4.FULL_HALF + Lz4.MIN_MATCH) {
                int fullBytes = fullBytes(in, inAt, inEnd);
                inAt += fullBytes;
                length += 255 * fullBytes + (in[inAt++] & 0xff);
            }
            if (distance == 0 || distance > outAt - start) throw DecompressionException.badDistance();
            if (length > outEnd - outAt) return -1;
            Bytes.repeat(out, outAt, distance, length);
            lastMatchAt = outAt;
            outAt += length;
        }
    }

    /** A length goes on as far as the first byte that is not 255. */
    private static int fullBytes(byte[] in, int from, int end) {
        int at = from;
        while (in[at] == (byte) 255 && at < end) at++;
        return at - from;
    }

    private static DecompressionException blockTooLarge() {
        return corrupt("an lz4 block is larger than its frame allows");
    }
}
