package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A busy partition keeps its last batches in memory for a moment, which must not show in what is promised. */
class BusyPartitionTest {
    private static final List<String> VALUES =
            IntStream.range(0, 5).mapToObj(number -> "record " + number).toList();

    private final SimulatedCluster cluster =
            new SimulatedCluster(1, Topology.combined(1), Map.of("log.dir.reserve.bytes", "2000000")).start();
    private final SimulatedNode node = cluster.node(1);
    private StoryPartition orders;

    private void produce(String acks, boolean cachesWrites) {
        orders = new StoryPartition(
                cluster, "orders", List.of(1), Map.of("write.caching", Boolean.toString(cachesWrites)));
        VALUES.forEach(value -> orders.produce(acks, value));
    }

    private long bytesOnlyInMemory() {
        Path segment = Path.of("/data/orders-0/00000000000000000000.log");
        return node.replica(orders.name()).view().log().sizeBytes()
                - node.disk().files().open(segment).size();
    }

    @Test
    void journalBringsBackWhatWasOnlyInMemory() {
        produce(StoryPartition.ALL, false);
        assertThat(bytesOnlyInMemory()).isPositive();

        node.machine().powerCut();
        cluster.start();

        assertThat(orders.consume()).isEqualTo(VALUES);
    }

    @ParameterizedTest
    @CsvSource({"1, false", "all, true"})
    void recordThatIsAcknowledgedUnflushedIsAlreadyWithTheSystem(String acks, boolean cachesWrites) {
        produce(acks, cachesWrites);

        assertThat(bytesOnlyInMemory()).isZero();
    }

    @Test
    void segmentIsWholeBeforeAToolCouldStartToReadIt() {
        produce(StoryPartition.ALL, false);

        cluster.simulation().runFor(20);

        assertThat(bytesOnlyInMemory()).isZero();
    }
}
