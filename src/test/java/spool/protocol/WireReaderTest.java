package spool.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WireReaderTest {
    private static final int VERSION = 17;
    private static final Fetch.Request FETCH = Fetch.Request.DEFAULT
            .withClusterId("tagged")
            .withRackId("랙")
            .withTopics(List.of(Fetch.TopicQuery.DEFAULT.withPartitions(
                    List.of(Fetch.PartitionQuery.DEFAULT.withReplicaDirectoryId(new UUID(1, 2))))));

    @ParameterizedTest
    @CsvSource({"00, 0", "7f, 127", "8001, 128", "8000, 0", "ffffffff07, 2147483647"})
    void readsVarints(String hex, int expected) {
        assertThat(reader(hex).unsignedVarint()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "80", "ffffffff08", "ffffffff7f", "808080808000"})
    void varintThatIsCutShortOrTooLargeIsMalformed(String hex) {
        assertMalformed(() -> reader(hex).unsignedVarint());
    }

    @ParameterizedTest
    @CsvSource({"7fffffff00, false", "7fff000261, false", "ffffffff0700, true", "0361, true"})
    void lengthBeyondTheBytesThatAreThereIsMalformed(String hex, boolean flexible) {
        assertMalformed(() -> reader(hex).string(flexible, true));
        assertMalformed(() -> reader(hex).bytes(flexible, true));
        assertMalformed(() -> reader(hex).records(flexible, true));
        assertMalformed(() -> reader(hex).arrayLength(flexible, true));
    }

    @ParameterizedTest
    @CsvSource({"ffffffff, false", "80000000, false", "00, true"})
    void nullIsReadOnlyWhereItIsAllowed(String hex, boolean flexible) {
        assertThat(reader(hex).string(flexible, true)).isNull();
        assertThat(reader(hex).bytes(flexible, true)).isNull();
        assertThat(reader(hex).records(flexible, true)).isNull();
        assertThat(reader(hex).arrayLength(flexible, true)).isEqualTo(-1);

        assertMalformed(() -> reader(hex).string(flexible, false));
        assertMalformed(() -> reader(hex).bytes(flexible, false));
        assertMalformed(() -> reader(hex).records(flexible, false));
        assertMalformed(() -> reader(hex).arrayLength(flexible, false));
    }

    @Test
    void stringThatCouldNotBeSentBackIsMalformed() {
        assertThat(reader("808002" + "61".repeat(32_767)).string(true, false)).hasSize(32_767);

        assertMalformed(() -> reader("818002" + "61".repeat(32_768)).string(true, false));
        assertMalformed(() -> reader("4000" + "ff".repeat(0x4000)).string(false, false));
    }

    @Test
    void taggedValueCannotReachPastItsOwnSize() {
        WireReader outer = reader("02" + "0001" + "00000002");
        WireReader value = outer.taggedValue();

        assertMalformed(value::int32);
        assertThat(outer.int32()).isEqualTo(2);
        assertMalformed(() -> reader("05" + "00").taggedValue());
    }

    @Test
    void arrayItemsAreCappedOverAWholeMessage() {
        int half = WireReader.MAX_ARRAY_ITEMS / 2;
        var in = new WireReader(ByteBuffer.allocate(half + 12)
                .putInt(half)
                .putInt(half)
                .putInt(1)
                .clear());

        assertThat(in.arrayLength(false, false)).isEqualTo(half);
        assertThat(in.arrayLength(false, false)).isEqualTo(half);
        assertMalformed(() -> in.arrayLength(false, false));
    }

    @Test
    void readsOnlyBetweenTheBuffersPositionAndLimitAndMovesNeither() {
        ByteBuffer bytes = ByteBuffer.wrap(new byte[] {1, 2, 3, 4}, 1, 2);
        var in = new WireReader(bytes);

        assertThat(in.int16()).isEqualTo(0x0203);
        assertMalformed(in::int8);
        assertThat(bytes.position()).isEqualTo(1);
    }

    @Test
    void messageCutShortAnywhereIsMalformed() {
        byte[] whole = FETCH.toBytes(VERSION);
        assertThat(Fetch.Request.read(new WireReader(whole), VERSION)).isEqualTo(FETCH);

        for (int length = 0; length < whole.length; length++) {
            var in = new WireReader(Arrays.copyOf(whole, length));
            assertMalformed(() -> Fetch.Request.read(in, VERSION));
        }
    }

    @Test
    void damagedMessageIsMalformedOrCanBeWrittenAgain() {
        var random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            int version = random.nextInt(Fetch.API.highestVersion() + 1);
            byte[] bytes = FETCH.toBytes(version);
            for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            }

            Throwable failure = catchThrowable(
                    () -> Fetch.Request.read(new WireReader(bytes), version).toBytes(version));

            if (failure != null) assertThat(failure).isInstanceOf(MalformedMessageException.class);
        }
    }

    @Test
    void errorCodeFromANewerReleaseIsAnUnknownError() {
        assertThat(reader("7fff").error()).isEqualTo(ErrorCode.UNKNOWN_SERVER_ERROR);
        assertThat(reader("8000").error()).isEqualTo(ErrorCode.UNKNOWN_SERVER_ERROR);
    }

    private static WireReader reader(String hex) {
        return new WireReader(HexFormat.of().parseHex(hex));
    }

    private static void assertMalformed(Runnable read) {
        assertThatThrownBy(read::run).isInstanceOf(MalformedMessageException.class);
    }
}
