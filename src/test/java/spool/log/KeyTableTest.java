package spool.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Objects;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTableTest {
    @ParameterizedTest
    @ValueSource(ints = {1000, 70_000, 400_000})
    void agreesWithAMapUntilItIsFullAndAfterwards(int budgetBytes) {
        var random = new SplittableRandom(budgetBytes);
        var table = new KeyTable(budgetBytes, Integer.MAX_VALUE, random.nextLong());
        var expected = new HashMap<ByteBuffer, Integer>();
        int refused = 0;
        for (int offset = 0; offset < budgetBytes / 4; offset++) {
            // Nearly all zeros, so that keys differ in one byte, or in length alone.
            var key = ByteBuffer.allocate(random.nextInt(70));
            if (key.hasRemaining()) key.put(random.nextInt(key.limit()), (byte) random.nextInt(16));
            assertThat(table.contains(key)).isEqualTo(expected.containsKey(key));
            int replaced = table.put(key, offset);
            if (replaced == KeyTable.FULL) {
                assertThat(expected.get(key)).isNull();
                refused++;
            } else {
                assertThat(replaced).isEqualTo(Objects.requireNonNullElse(expected.put(key, offset), KeyTable.ABSENT));
            }
        }
        assertThat(refused).isPositive();
        assertThat(expected.size()).isGreaterThan(budgetBytes / 60);
    }

    @Test
    void aKeyThatIsAnotherKeysDigestIsADifferentKey() throws NoSuchAlgorithmException {
        var table = new KeyTable(1000, 10, 0);
        var longKey = new byte[100];
        table.put(ByteBuffer.wrap(longKey), 0);
        assertThat(table.contains(
                        ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(longKey))))
                .isFalse();
    }
}
