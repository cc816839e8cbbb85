package spool.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import spool.compress.Compression;
import spool.protocol.TopicPartition;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;

class AssignedPartitionTest {
    private final AssignedPartition state = new AssignedPartition(
            new TopicPartition("orders", 0), new ConsumerConfig(Map.of("bootstrap.servers", "broker:9092")));

    @Test
    void recordsBeforeThePositionAndMarkersAreSkipped() {
        state.seek(11, RecordBatch.NO_LEADER_EPOCH);
        state.buffer(batch(new BatchBuilder(), 10, 3), List.of());
        state.buffer(batch(new BatchBuilder().transactional().control(), 13, 1), List.of());
        assertThat(drain(1)).containsExactly(11L);
        assertThat(state.position).isEqualTo(12);
        assertThat(drain(10)).containsExactly(12L);
        assertThat(state.position).isEqualTo(14);
    }

    @Test
    void positionPassesTheEndOfABatchThatCompactionShortened() {
        int lastOffsetDeltaAt = 23;
        ByteBuffer shortened = batch(new BatchBuilder(), 10, 2).putInt(lastOffsetDeltaAt, 9);
        new RecordBatch(shortened).setMaxTimestamp(0); // This renews the checksum.
        state.seek(15, RecordBatch.NO_LEADER_EPOCH);
        state.buffer(shortened, List.of());
        assertThat(drain(10)).isEmpty();
        assertThat(state.position).isEqualTo(20);
    }

    @Test
    void damagedBatchIsReportedAfterTheRecordsBeforeIt() {
        ByteBuffer damaged = batch(new BatchBuilder(), 2, 2);
        damaged.put(damaged.limit() - 2, (byte) 9);
        state.seek(0, RecordBatch.NO_LEADER_EPOCH);
        state.buffer(batch(new BatchBuilder(), 0, 2), List.of());
        state.buffer(damaged, List.of());
        assertThat(drain(10)).containsExactly(0L, 1L);
        assertThat(state.failure).hasMessage("Can't read orders-0 at offset 2: a batch fails its checksum");
    }

    private static ByteBuffer batch(BatchBuilder builder, long baseOffset, int count) {
        for (int i = 0; i < count; i++) builder.add(0, null, new byte[] {1});
        RecordBatch batch = builder.build();
        batch.placeAt(baseOffset, 0);
        return batch.bytes();
    }

    private List<Long> drain(int limit) {
        var records = new ArrayList<ConsumerRecord>();
        state.drainTo(records, limit, new Compression());
        return records.stream().map(ConsumerRecord::offset).toList();
    }
}
