package spool.interop.codecs;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jpountz.lz4.LZ4FrameOutputStream.BLOCKSIZE;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.record.Buffers;

/** We read whatever the native libraries write, and they read whatever we write. */
class CodecPropertyTest {
    /** Either side of where a header or a block changes shape. */
    private static final int[] EDGES = {31, 60, 255, 1023, 4095, 16_383, 65_535, 65_791, 131_071, 1 << 20};

    private final Compression compression = new Compression();
    private final Random random = new Random(1);

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void everyKindAndSizeCrossesBothWays(Codec codec) throws IOException {
        for (Sample sample : Sample.values()) {
            var sizes = IntStream.concat(
                    IntStream.concat(
                            IntStream.range(0, 20), Arrays.stream(EDGES).flatMap(edge -> IntStream.of(edge, edge + 1))),
                    IntStream.generate(() -> (int) Math.pow(100_000, random.nextDouble()))
                            .limit(40));
            for (int size : sizes.toArray()) {
                byte[] plain = sample.make(size, random);
                assertTheyRead(codec, plain, sample);
                byte[] packed = size < 70_000
                        ? Reference.encodeAnyhow(codec, plain, random)
                        : Reference.encodeFast(codec, plain);
                assertWeRead(codec, packed, plain, sample);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "RANDOM", "REPETITIVE"})
    void twentyMegabytesCrossBothWays(Sample sample) throws IOException {
        byte[] plain = sample.make(20_000_000, random);
        for (Codec codec : List.of(Codec.SNAPPY, Codec.LZ4, Codec.ZSTD)) assertTheyRead(codec, plain, sample);
        assertWeRead(Codec.SNAPPY, Reference.bareSnappy(plain), plain, "bare");
        assertWeRead(Codec.SNAPPY, Reference.encodeFast(Codec.SNAPPY, plain), plain, "xerial");
        assertWeRead(Codec.LZ4, Reference.lz4(plain, Reference.LZ4_FAST, BLOCKSIZE.SIZE_4MB, 7), plain, sample);
        assertWeRead(Codec.ZSTD, Reference.zstdStream(plain, 3, plain.length), plain, sample);
    }

    @ParameterizedTest
    @EnumSource(names = {"TEXT", "RANDOM", "REPETITIVE", "MIXED"})
    void weReadZstdAtEveryLevel(Sample sample) {
        for (int level = -5; level <= 22; level++) {
            byte[] plain = sample.make(140_000, random);
            assertWeRead(Codec.ZSTD, Reference.zstd(plain, level, level % 2 == 0), plain, "level " + level);
        }
    }

    @Test
    void weReadAZstdStreamWithTheWindowOfLevel22() {
        byte[] plain = Sample.JSON.make(50_000, random);
        assertWeRead(Codec.ZSTD, Reference.zstdStream(plain, 22, 5000), plain, "level 22");
    }

    @Test
    void weReadLz4WithEveryMixOfOptionalFields() {
        byte[] plain = Sample.MIXED.make(300_000, random);
        for (BLOCKSIZE blockSize : BLOCKSIZE.values()) {
            for (int fields = 0; fields < 8; fields++) {
                assertWeRead(Codec.LZ4, Reference.lz4(plain, Reference.LZ4_FAST, blockSize, fields), plain, fields);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "SNAPPY", "ZSTD"})
    void streamsMayBeJoinedEndToEnd(Codec codec) {
        byte[] plain = Sample.TEXT.make(90_000, random);
        byte[] first = Reference.encodeFast(codec, Arrays.copyOf(plain, 50_000));
        byte[] second = Reference.encodeFast(codec, Arrays.copyOfRange(plain, 50_000, plain.length));

        assertWeRead(
                codec,
                ByteBuffer.allocate(first.length + second.length)
                        .put(first)
                        .put(second)
                        .array(),
                plain,
                "two");
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void ourOutputIsWithinFifteenPercentOfTheFastestLevel(Codec codec) {
        for (Sample sample : List.of(Sample.TEXT, Sample.JSON)) {
            for (int size : new int[] {200, 1000, 16_000, 100_000, 2_000_000}) {
                byte[] plain = sample.make(size, random);
                double ours =
                        compression.compress(codec, ByteBuffer.wrap(plain)).remaining();

                assertThat(ours / Reference.encodeFast(codec, plain).length)
                        .as("%d bytes of %s", size, sample)
                        .isLessThan(1.15);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SNAPPY", "LZ4", "ZSTD"})
    void outputDoesNotDependOnEarlierCalls(Codec codec) {
        for (int i = 0; i < 50; i++) {
            var plain = ByteBuffer.wrap(Sample.MIXED.make(random.nextInt(20_000), random));
            assertThat(compression.compress(codec, plain)).isEqualTo(new Compression().compress(codec, plain));
        }
    }

    /**
     * kafka-python reads the versions in the one, and decoders that take a frame in one call need the size in the
     * other.
     */
    @Test
    void ourHeadersSuitTheFussiestReaders() {
        byte[] plain = Sample.TEXT.make(3_000_000, random);

        assertThat(compression.compress(Codec.SNAPPY, ByteBuffer.wrap(plain)).limit(16))
                .isEqualTo(ByteBuffer.wrap(Reference.xerial(new byte[1], 1024), 0, 16));
        for (int size : new int[] {0, 255, 256, 65_536, plain.length}) {
            byte[] frame = Buffers.toArray(compression.compress(Codec.ZSTD, ByteBuffer.wrap(plain, 0, size)));
            assertThat(Zstd.getFrameContentSize(frame)).isEqualTo(size);
        }
    }

    /** Encoders seldom write so many. Each of these is a match of three bytes, and takes no bits at all. */
    @Test
    void weReadAZstdBlockOfOver32512Sequences() throws IOException {
        byte[] frame = HexFormat.of().parseHex("28b52ffd0038" + "20000061626364" + "4d000000ff10005400000001");

        assertWeRead(Codec.ZSTD, frame, Reference.decode(Codec.ZSTD, ByteBuffer.wrap(frame)), "by hand");
    }

    private void assertWeRead(Codec codec, byte[] packed, byte[] plain, Object what) {
        ByteBuffer ours = compression.decompress(codec, ByteBuffer.wrap(packed), plain.length);
        assertSame(ours, plain, "their " + codec + ", " + what);
    }

    private void assertTheyRead(Codec codec, byte[] plain, Sample sample) throws IOException {
        ByteBuffer packed = compression.compress(codec, ByteBuffer.wrap(plain));
        assertSame(ByteBuffer.wrap(Reference.decode(codec, packed)), plain, "our " + codec + ", " + sample);
        assertSame(compression.decompress(codec, packed, plain.length), plain, "our " + codec + " by us, " + sample);
    }

    private static void assertSame(ByteBuffer actual, byte[] plain, String what) {
        assertThat(actual.mismatch(ByteBuffer.wrap(plain)))
                .as("the first difference in %d bytes: %s", plain.length, what)
                .isEqualTo(-1);
    }
}
