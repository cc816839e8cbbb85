package spool.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import spool.client.Partitioner;

class PartitionerTest {
    @Test
    void keyGoesWhereKafkasProducerSendsIt() {
        var random = new Random(1);
        for (int round = 0; round < 10_000; round++) {
            var key = new byte[random.nextInt(40)];
            random.nextBytes(key);
            int partitions = 1 + random.nextInt(5000);
            assertThat(Partitioner.forKey(key, partitions))
                    .isEqualTo(Utils.toPositive(Utils.murmur2(key)) % partitions);
        }
    }
}
