package spool.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.Replay;

class PartitionLimitTest {
    @Test
    void clusterHasRoomForSoManyPartitionsForEachBroker() {
        var replay = new Replay(MetadataImage.EMPTY);
        replay.apply(MetadataRecord.BrokerRegistered.DEFAULT.withBrokerId(1));
        replay.apply(MetadataRecord.TopicCreated.DEFAULT.withName("wide"));
        for (int i = 0; i < Placement.MAX_PARTITIONS_PER_BROKER - 2; i++) {
            replay.apply(PartitionState.DEFAULT.withPartition(i));
        }
        var placement = new Placement(replay.finish(1));

        assertThat(placement.choose(2, 1)).hasSize(2);
        assertThatThrownBy(() -> placement.choose(3, 1)).hasMessageContaining("for each of its brokers");
        replay.apply(MetadataRecord.BrokerRegistered.DEFAULT.withBrokerId(2));
        assertThat(new Placement(replay.finish(2)).choose(3, 1)).hasSize(3);
    }
}
