package spool.compress;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** One thread's codecs. Each result lasts until the next call of the same method. No input's position is moved. */
public final class Compression {
    private static final int CHUNK_BYTES = 4096;

    /** A larger output is rare, and is not worth keeping for the next. */
    private static final int MAX_KEPT_BYTES = 4 * 1024 * 1024;

    private byte[] kept = new byte[0];

    public ByteBuffer decompress(Codec codec, ByteBuffer input, int limitBytes) {
        if (codec == Codec.NONE) return input;
        if (!codec.isSupported()) throw DecompressionException.corrupt(codec + " is not supported");
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(toArray(input)), CHUNK_BYTES)) {
            byte[] output = kept;
            int size = 0;
            for (int count = 0; count >= 0; count = gzip.read(output, size, output.length - size)) {
                size += count;
                if (size > limitBytes) throw DecompressionException.tooLarge(limitBytes);
                if (size < output.length) continue;
                output = Arrays.copyOf(output, (int)
                        Math.min(2L * size + CHUNK_BYTES, Math.min(limitBytes + 1L, Integer.MAX_VALUE - 8)));
                if (output.length <= MAX_KEPT_BYTES) kept = output;
            }
            return ByteBuffer.wrap(output, 0, size);
        } catch (IOException e) {
            throw DecompressionException.corrupt("bad gzip data: " + e.getMessage());
        }
    }

    public ByteBuffer compress(Codec codec, ByteBuffer input) {
        if (codec == Codec.NONE) return input;
        if (!codec.isSupported()) throw new IllegalArgumentException(codec + " is not supported");
        var output = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(output, CHUNK_BYTES)) {
            gzip.write(toArray(input));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(output.toByteArray());
    }

    private static byte[] toArray(ByteBuffer input) {
        var bytes = new byte[input.remaining()];
        input.get(input.position(), bytes);
        return bytes;
    }
}
