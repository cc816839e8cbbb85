package spool.compress;

import java.nio.ByteBuffer;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** One thread's codecs. Each result lasts until the next call of the same method. No input's position is moved. */
public final class Compression {
    // Made when first needed, since most threads meet one codec or none.
    private final Map<Codec, Decoder> decoders = new EnumMap<>(Codec.class);
    private final Map<Codec, Encoder> encoders = new EnumMap<>(Codec.class);

    private final Output source = new Output();
    private final Output plain = new Output();
    private final Output packed = new Output();
    private long expandedBytes;

    /** @throws DecompressionException if the input is not in the codec's format, or expands past the limit */
    public ByteBuffer decompress(Codec codec, ByteBuffer input, int limitBytes) {
        if (codec == Codec.NONE) return input;
        Decoder decoder = decoders.computeIfAbsent(codec, Compression::newDecoder);
        try {
            return convert(input, decoder::decode, plain, limitBytes);
        } finally {
            expandedBytes += plain.size();
        }
    }

    /** All that {@link #decompress} has produced so far, for inputs that it went on to refuse as well. */
    public long expandedBytes() {
        return expandedBytes;
    }

    public ByteBuffer compress(Codec codec, ByteBuffer input) {
        if (codec == Codec.NONE) return input;
        Encoder encoder = encoders.computeIfAbsent(codec, Compression::newEncoder);
        return convert(input, encoder::encode, packed, Integer.MAX_VALUE);
    }

    /** The input is copied, because the codecs need an array, and one with slack after its end. */
    private ByteBuffer convert(ByteBuffer input, BiConsumer<Input, Output> step, Output output, int limitBytes) {
        try {
            source.start(Integer.MAX_VALUE);
            int size = input.remaining();
            input.get(input.position(), source.reserve(size), 0, size);
            output.start(limitBytes);
            step.accept(new Input(source.bytes(), 0, size), output);
            return ByteBuffer.wrap(output.bytes()).slice(0, output.size());
        } finally {
            source.finish();
            output.finish();
        }
    }

    private static Decoder newDecoder(Codec codec) {
        return switch (codec) {
            case NONE -> throw new IllegalArgumentException("there is nothing to decode");
            case GZIP -> new Gzip();
            case SNAPPY -> new SnappyDecoder();
            case LZ4 -> new Lz4Decoder();
            case ZSTD -> new ZstdDecoder();
        };
    }

    private static Encoder newEncoder(Codec codec) {
        return switch (codec) {
            case NONE -> throw new IllegalArgumentException("there is nothing to encode");
            case GZIP -> new Gzip();
            case SNAPPY -> new SnappyEncoder();
            case LZ4 -> new Lz4Encoder();
            case ZSTD -> new ZstdEncoder();
        };
    }
}
