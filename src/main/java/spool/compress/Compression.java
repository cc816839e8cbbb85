package spool.compress;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** One thread's codecs. Each result lasts until the next call of the same method. No input's position is moved. */
public final class Compression {
    private static final int CHUNK_BYTES = 16 * 1024;

    public ByteBuffer decompress(Codec codec, ByteBuffer input, int limitBytes) {
        if (codec == Codec.NONE) return input;
        if (!codec.isSupported()) throw DecompressionException.corrupt(codec + " is not supported");
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(toArray(input)), CHUNK_BYTES)) {
            byte[] output = gzip.readNBytes(limitBytes);
            if (gzip.read() >= 0) throw DecompressionException.tooLarge(limitBytes);
            return ByteBuffer.wrap(output);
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
