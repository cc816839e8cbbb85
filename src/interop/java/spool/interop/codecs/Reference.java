package spool.interop.codecs;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4FrameOutputStream;
import net.jpountz.lz4.LZ4FrameOutputStream.BLOCKSIZE;
import net.jpountz.lz4.LZ4FrameOutputStream.FLG.Bits;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.utils.internals.BufferSupplier;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyOutputStream;
import spool.compress.Codec;
import spool.harness.Io;

/** Other people's codecs. */
final class Reference {
    static final int LZ4_FAST = 0;

    private interface Wrapper {
        OutputStream around(OutputStream sink) throws IOException;
    }

    private Reference() {}

    /** Reads as Kafka's Java consumer does. */
    static byte[] decode(Codec codec, ByteBuffer packed) throws IOException {
        Compression kafkas = Compression.of(codec.toString()).build();
        try (InputStream stream = kafkas.wrapForInput(packed.duplicate(), (byte) 2, BufferSupplier.create())) {
            return stream.readAllBytes();
        }
    }

    /** Writes with a level, a framing and optional fields that the seed chooses. */
    static byte[] encodeAnyhow(Codec codec, byte[] plain, Random random) {
        return switch (codec) {
            case NONE -> plain;
            case GZIP -> through(GZIPOutputStream::new, plain, plain.length);
            case SNAPPY -> random.nextBoolean() ? bareSnappy(plain) : xerial(plain, 1024 << random.nextInt(8));
            case LZ4 -> {
                int level = random.nextBoolean() ? LZ4_FAST : 1 + random.nextInt(17);
                yield lz4(plain, level, BLOCKSIZE.values()[random.nextInt(4)], random.nextInt(8));
            }
            case ZSTD -> {
                int level = random.nextInt(-5, 23);
                // A stream of unknown size takes up to a gigabyte to set up at the highest levels.
                yield level > 6 || random.nextBoolean()
                        ? zstd(plain, level, random.nextBoolean())
                        : zstdStream(plain, level, 1 + random.nextInt(plain.length + 1) + plain.length / 20);
            }
        };
    }

    /** At the fastest regular level, in the framing of Kafka's Java producer. */
    static byte[] encodeFast(Codec codec, byte[] plain) {
        return switch (codec) {
            case SNAPPY -> xerial(plain, 32 * 1024);
            case LZ4 -> lz4(plain, LZ4_FAST, BLOCKSIZE.SIZE_64KB, 0);
            case ZSTD -> zstd(plain, 1, false);
            default -> encodeAnyhow(codec, plain, null);
        };
    }

    static byte[] bareSnappy(byte[] plain) {
        return Io.unchecked(() -> Snappy.compress(plain));
    }

    static byte[] xerial(byte[] plain, int blockBytes) {
        return through(sink -> new SnappyOutputStream(sink, blockBytes), plain, plain.length);
    }

    /** @param fields one bit for each of the three optional fields */
    static byte[] lz4(byte[] plain, int level, BLOCKSIZE blockSize, int fields) {
        var flags = new ArrayList<>(List.of(Bits.BLOCK_INDEPENDENCE));
        var optional = List.of(Bits.BLOCK_CHECKSUM, Bits.CONTENT_SIZE, Bits.CONTENT_CHECKSUM);
        for (int i = 0; i < optional.size(); i++) {
            if ((fields >> i & 1) != 0) flags.add(optional.get(i));
        }
        LZ4Factory factory = LZ4Factory.fastestInstance();
        var compressor = level == LZ4_FAST ? factory.fastCompressor() : factory.highCompressor(level);
        var hash = XXHashFactory.fastestInstance().hash32();
        return through(
                sink -> new LZ4FrameOutputStream(
                        sink, blockSize, plain.length, compressor, hash, flags.toArray(Bits[]::new)),
                plain,
                plain.length);
    }

    static byte[] zstd(byte[] plain, int level, boolean hasChecksum) {
        try (var context = new ZstdCompressCtx()) {
            return context.setLevel(level).setChecksum(hasChecksum).compress(plain);
        }
    }

    /** With no content size. Each flush ends a block, and the next may reuse its tables. */
    static byte[] zstdStream(byte[] plain, int level, int flushBytes) {
        return through(sink -> new ZstdOutputStreamNoFinalizer(sink, level), plain, flushBytes);
    }

    private static byte[] through(Wrapper wrapper, byte[] plain, int flushBytes) {
        return Io.unchecked(() -> {
            var sink = new ByteArrayOutputStream();
            try (OutputStream stream = wrapper.around(sink)) {
                for (int at = 0; at < plain.length; at += flushBytes) {
                    if (at > 0) stream.flush();
                    stream.write(plain, at, Math.min(flushBytes, plain.length - at));
                }
            }
            return sink.toByteArray();
        });
    }
}
