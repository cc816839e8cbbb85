package spool.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import spool.record.BatchBuilder;
import spool.record.Buffers;
import spool.record.RecordBatch;

class ProducerLimitTest {
    private final RecordBatch reused = new BatchBuilder().add(0, null, null).build();

    @Test
    void fullPartitionRefusesANewProducerAndServesTheOld() {
        var states = new ProducerStates(LogCheckpoint.DEFAULT);
        for (int id = 0; id < ProducerStates.MAX_PRODUCERS; id++) states.record(batch(id, 0), 0, 0);

        assertThat(states.admit(batch(7, 1), false)).isNull();
        RecordBatch stranger = batch(ProducerStates.MAX_PRODUCERS, 0);
        assertThatThrownBy(() -> states.admit(stranger, false)).hasMessageContaining("already remembers");
        states.forgetSilentSince(1);
        assertThat(states.admit(stranger, false)).isNull();
    }

    private RecordBatch batch(long producerId, int sequence) {
        var copy = new RecordBatch(ByteBuffer.wrap(Buffers.toArray(reused.bytes())));
        copy.stampProducer(producerId, 0, sequence, false);
        return copy;
    }
}
