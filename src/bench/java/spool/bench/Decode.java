package spool.bench;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import org.xerial.snappy.Snappy;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.harness.Io;

/**
 * A decoder alone, on one thread of this JVM. Kafka's columns time the native library that it ships, through the
 * library's quickest call and into a buffer that is reused. Both sides decode the same bytes, which that library wrote.
 */
final class Decode implements Trial {
    private static final int RECORDS = 48;
    private static final int RECORD_BYTES = 1000;
    private static final int BATCH_BYTES = RECORDS * RECORD_BYTES;

    /** Enough different batches that the processor can't learn their branches by heart. */
    private static final int BATCHES = 32;

    // An lz4 frame of one block has these bytes around it.
    private static final int LZ4_HEAD_BYTES = 11;
    private static final int LZ4_TAIL_BYTES = 4;

    private final List<byte[]> plain = new ArrayList<>();
    private final List<byte[]> packed;
    private final ZstdDecompressCtx zstd = new ZstdDecompressCtx();
    private final Function<byte[], ByteBuffer> decoder;

    Decode(Codec codec, boolean isNative) {
        List<byte[]> values = Batch.json(
                        BATCHES * RECORDS, RECORD_BYTES, org.apache.kafka.common.compress.Compression.NONE)
                .values();
        for (int first = 0; first < values.size(); first += RECORDS) {
            var batch = ByteBuffer.allocate(BATCH_BYTES);
            values.subList(first, first + RECORDS).forEach(batch::put);
            plain.add(batch.array());
        }
        packed = plain.stream()
                .map(bytes -> Io.unchecked(() -> encode(codec, bytes)))
                .toList();
        var compression = new Compression();
        var output = new byte[BATCH_BYTES];
        decoder = isNative
                ? bytes -> ByteBuffer.wrap(output, 0, Io.unchecked(() -> decode(codec, bytes, output)))
                : bytes -> compression.decompress(codec, ByteBuffer.wrap(bytes), BATCH_BYTES);
    }

    @Override
    public List<Double> run(Duration length) {
        for (int i = 0; i < BATCHES; i++) {
            if (!decoder.apply(packed.get(i)).equals(ByteBuffer.wrap(plain.get(i)))) {
                throw new IllegalStateException("batch " + i + " was decoded wrongly");
            }
        }
        long bytes = 0;
        long startNanos = System.nanoTime();
        while (System.nanoTime() - startNanos < length.toNanos()) {
            for (byte[] batch : packed) bytes += decoder.apply(batch).remaining();
        }
        return List.of(bytes / 1e6 / Meter.secondsSince(startNanos));
    }

    @Override
    public void close() {
        zstd.close();
    }

    private static byte[] encode(Codec codec, byte[] bytes) throws IOException {
        if (codec == Codec.SNAPPY) return Snappy.compress(bytes);
        if (codec == Codec.ZSTD) return Zstd.compress(bytes);
        var frame = new ByteArrayOutputStream();
        try (var stream = new LZ4FrameOutputStream(frame, LZ4FrameOutputStream.BLOCKSIZE.SIZE_64KB)) {
            stream.write(bytes);
        }
        return frame.toByteArray();
    }

    private int decode(Codec codec, byte[] bytes, byte[] output) throws IOException {
        if (codec == Codec.SNAPPY) return Snappy.uncompress(bytes, 0, bytes.length, output, 0);
        if (codec == Codec.ZSTD) return zstd.decompress(output, bytes);
        int blockBytes = bytes.length - LZ4_HEAD_BYTES - LZ4_TAIL_BYTES;
        return LZ4Factory.nativeInstance().safeDecompressor().decompress(bytes, LZ4_HEAD_BYTES, blockBytes, output, 0);
    }
}
