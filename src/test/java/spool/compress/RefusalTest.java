package spool.compress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Inputs spelt out byte by byte: for each codec some that are right, and one that breaks each rule. */
class RefusalTest {
    private static final int LIMIT_BYTES = 64 << 20;

    private final Compression compression = new Compression();

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
        SNAPPY | a near match         | 06 046162 0102                                             | ababab
        SNAPPY | a far match          | 06 046162 0f02000000                                       | ababab
        SNAPPY | four bytes of count  | 02 fc01000000 6162                                         | ab
        SNAPPY | little-endian header | 82534e4150505900 01000000 01000000 00000004 02 046162      | ab
        LZ4    | a match              | 04224d18 604082 0b000000 20 6162 0200 50 7878787878 00000000 | abababxxxxx
        LZ4    | an empty last block  | 04224d18 604082 02000080 6162 00000080 00000000            | ab
        ZSTD   | a match              | 28b52ffd 0000 4d0000 10 6162 01 54 020201 05               | ababab
        ZSTD   | a run of literals    | 28b52ffd 0000 1d0000 19 61 00                              | aaa
        ZSTD   | a skippable frame    | 5a2a4d18 01000000 ff 28b52ffd 2003 1b0000 61               | aaa
        """)
    void isRead(Codec codec, String what, String hex, String expected) {
        assertThat(UTF_8.decode(compression.decompress(codec, bytes(hex), LIMIT_BYTES))
                        .toString())
                .as(what)
                .isEqualTo(expected);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
        SNAPPY | distance 0         | 06 046162 0100                                                | reaches outside
        SNAPPY | before the start   | 06 046162 0103                                                | reaches outside
        SNAPPY | a 60 MB claim      | 80808d1c 046162                                               | shorter than
        SNAPPY | a 4 GB claim       | ffffffff0f 046162                                             | past the limit
        SNAPPY | a 2 GB chunk       | 82534e4150505900 00000001 00000001 7fffffff 02 046162         | cut short
        SNAPPY | a negative chunk   | 82534e4150505900 00000001 00000001 ffffffff 02 046162         | cut short
        LZ4    | distance 0         | 04224d18 604082 0b000000 20 6162 0000 50 7878787878 00000000  | reaches outside
        LZ4    | before the start   | 04224d18 604082 0b000000 20 6162 0300 50 7878787878 00000000  | reaches outside
        LZ4    | a late match       | 04224d18 604082 07000000 20 6162 0200 10 78 00000000          | near its end
        LZ4    | linked blocks      | 04224d18 4040c0 02000080 6162 00000000                        | linked
        LZ4    | a wrong descriptor | 04224d18 604083 02000080 6162 00000000                        | checksum
        LZ4    | a wrong checksum   | 04224d18 6440a7 02000080 6162 00000000 00000000               | checksum
        LZ4    | no end mark        | 04224d18 604082 02000080 6162                                 | cut short
        LZ4    | a second frame     | 04224d18 604082 00000000 04224d18 604082 00000000             | bytes follow
        LZ4    | after an empty one | 04224d18 604082 00000080 02000080 6162 00000000               | empty
        ZSTD   | before the start   | 28b52ffd 0000 4d0000 10 6162 01 54 020201 06                  | reaches outside
        ZSTD   | distance 0         | 28b52ffd 0000 3d0000 00 01 54 000101 03                       | reaches outside
        ZSTD   | an old table       | 28b52ffd 0000 350000 10 6162 01 fc 05                         | never given
        ZSTD   | a 256 MiB window   | 28b52ffd 0090 1b0000 61                                       | window
        ZSTD   | a dictionary       | 28b52ffd 010007 1b0000 61                                     | dictionary
        ZSTD   | a 60 MB claim      | 28b52ffd a0 00879303 1b0000 61                                | not as long
        ZSTD   | a 16 EB claim      | 28b52ffd e0 ffffffffffffffff 1b0000 61                        | past the limit
        ZSTD   | a wrong checksum   | 28b52ffd 2403 1b0000 61 00000000                              | checksum
        """)
    void isRefusedWhateverTheBuffersHold(Codec codec, String what, String hex, String reason) {
        var earlier = UTF_8.encode("another client's secret ".repeat(1000));
        compression.decompress(codec, compression.compress(codec, earlier), LIMIT_BYTES);

        assertThatThrownBy(() -> compression.decompress(codec, bytes(hex), LIMIT_BYTES), what)
                .isInstanceOf(DecompressionException.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @EnumSource(names = {"GZIP", "SNAPPY", "LZ4", "ZSTD"})
    void limitIsExact(Codec codec) {
        for (int size : new int[] {1, 1024, 65_536, 300_000, 5_000_000}) {
            ByteBuffer packed = compression.compress(codec, ByteBuffer.allocate(size));

            assertThatThrownBy(() -> compression.decompress(codec, packed, size - 1))
                    .isInstanceOfSatisfying(
                            DecompressionException.class,
                            e -> assertThat(e.isTooLarge()).isTrue());
            assertThat(compression.decompress(codec, packed, size).mismatch(ByteBuffer.allocate(size)))
                    .isEqualTo(-1);
        }
    }

    private static ByteBuffer bytes(String hex) {
        return ByteBuffer.wrap(HexFormat.of().parseHex(hex.replace(" ", "")));
    }
}
