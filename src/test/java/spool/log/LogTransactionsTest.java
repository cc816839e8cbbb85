package spool.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import spool.record.Marker;
import spool.record.RecordBatch;

class LogTransactionsTest {
    private static final String FILLER = "x".repeat(400);

    private final LogRig rig =
            LogRig.with("cleanup.policy", "compact", "delete.retention.ms", "1000", "log.checkpoint.bytes", "1000");
    private int markers;

    private RecordBatch data(long producerId, String... records) {
        RecordBatch batch = rig.batchOf(records).transactional().build();
        batch.stampProducer(producerId, 0, 0);
        return batch;
    }

    private RecordBatch marker(long producerId, boolean commits) {
        return new Marker(producerId, 0, commits, ++markers).toBatch(rig.wallMs());
    }

    private static List<Long> abortedFrom(LogRig of, long fromOffset, long toOffset) {
        return of.log.view().abortedBetween(fromOffset, toOffset).stream()
                .map(AbortedTransaction::firstOffset)
                .toList();
    }

    private List<String> dataRecords() {
        return rig.records().stream().filter(record -> !record.startsWith("\0")).toList();
    }

    @Test
    void theStableOffsetWaitsForTheMarkerToBeCommitted() {
        rig.write(data(1, "a=1"));
        rig.write("b=1");
        rig.cutPowerAndRestart();
        rig.commit();
        assertThat(rig.log.lastStableOffset()).isZero();

        rig.append(marker(1, true));
        assertThat(rig.log.lastStableOffset()).isZero();
        rig.commit();
        assertThat(rig.log.lastStableOffset()).isEqualTo(3);
    }

    @Test
    void aTransactionWhoseMarkerIsTruncatedIsOpenAgain() {
        rig.write(data(1, "a=1"));
        rig.append(marker(1, false));
        rig.append(data(1, "a=2"));
        rig.onOwner(() -> rig.log.truncateTo(1, rig.reader));
        rig.commit();
        assertThat(rig.log.lastStableOffset()).isZero();
        assertThat(abortedFrom(rig, 0, 1)).isEmpty();

        rig.write(marker(1, true));
        rig.cutPowerAndRestart();
        rig.commit();
        assertThat(rig.log.lastStableOffset()).isEqualTo(2);
        assertThat(abortedFrom(rig, 0, 2)).isEmpty();
    }

    @Test
    void abortsAreFoundAcrossSegmentsInAReplicaAndAfterTheirIndexIsLost() {
        rig.write(data(1, "long=" + FILLER));
        for (boolean commits : List.of(false, true, false)) {
            rig.write(data(2, "short=" + FILLER));
            rig.write(marker(2, commits));
        }
        rig.write(marker(1, false));
        for (int i = 0; i < 8; i++) rig.write("later=" + FILLER); // So that a checkpoint covers the markers.
        LogRig follower = rig.peer("follower");
        follower.follow(rig);
        List<String> indexes = rig.fileNames().stream()
                .filter(name -> name.endsWith(".txnindex"))
                .toList();
        assertThat(indexes).hasSizeGreaterThan(1);
        rig.onOwner(() -> {
            rig.log.files().disk().delete(LogRig.DIRECTORY.resolve(indexes.get(0)));
            rig.log.files().disk().flushDirectory(LogRig.DIRECTORY);
        });
        rig.cutPowerAndRestart();

        for (LogRig replica : List.of(rig, follower)) {
            assertThat(abortedFrom(replica, 0, 8)).containsExactly(0L, 1L, 5L);
            assertThat(abortedFrom(replica, 0, 1)).containsExactly(0L);
            assertThat(abortedFrom(replica, 3, 5)).containsExactly(0L);
            assertThat(abortedFrom(replica, 8, 9)).isEmpty();
        }
    }

    @Test
    void neitherAnAbortedNorAnOpenRecordReplacesACommittedOne() {
        rig.write("a=committed", "b=committed");
        rig.write(data(1, "a=aborted"));
        rig.write(marker(1, false));
        rig.roll();
        rig.write(data(2, "b=open"));
        rig.rollAndClean();
        assertThat(dataRecords()).containsExactly("a=committed", "b=committed", "b=open");

        rig.write(marker(2, true));
        rig.rollAndClean();
        assertThat(dataRecords()).containsExactly("a=committed", "b=open");
    }

    @Test
    void aMarkerGoesOnlyAfterItsDataItsTimeAndEveryReplica() {
        rig.write("first=1");
        rig.write(data(1, "kept=1"));
        rig.write(marker(1, true));
        rig.write(data(1, "a=aborted"));
        rig.write(marker(1, false));
        for (int i = 0; i < 8; i++) { // These take the earlier batches' place in what is remembered of the producer.
            rig.write(data(1, "a=" + i));
            rig.write(marker(1, true));
        }
        rig.rollAndClean();
        rig.simulation.runFor(2000);
        rig.clean();
        assertThat(rig.entries())
                .extracting(LogRig.Entry::offset)
                .contains(1L, 2L, 4L)
                .doesNotContain(3L);

        rig.onOwner(() -> rig.log.compaction().setCompactedEverywhere(rig.log.endOffset()));
        rig.clean();
        rig.cutPowerAndRestart();
        assertThat(rig.entries())
                .extracting(LogRig.Entry::offset)
                .contains(1L, 2L)
                .doesNotContain(4L);
        assertThat(abortedFrom(rig, 0, rig.log.endOffset())).isEmpty();
        LogRig follower = rig.peer("follower");
        follower.follow(rig);
        assertThat(follower.log.lastStableOffset()).isEqualTo(rig.log.endOffset());
    }
}
