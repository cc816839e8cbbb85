package spool.compress;

import static spool.compress.DecompressionException.corrupt;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** gzip, from the JDK. */
final class Gzip implements Decoder, Encoder {
    private static final int CHUNK_BYTES = 4096;

    @Override
    public void decode(Input input, Output output) {
        var stream = new ByteArrayInputStream(input.bytes(), input.position(), input.remaining());
        try (var gzip = new GZIPInputStream(stream, CHUNK_BYTES)) {
            for (int count = 0; count >= 0; count = gzip.read(output.reserve(1), output.size(), output.room())) {
                output.advance(count);
            }
        } catch (IOException e) {
            throw corrupt("bad gzip data: " + e.getMessage());
        }
    }

    @Override
    public void encode(Input input, Output output) {
        var stream = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(stream, CHUNK_BYTES)) {
            gzip.write(input.bytes(), input.position(), input.remaining());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        output.put(stream.toByteArray(), 0, stream.size());
    }
}
