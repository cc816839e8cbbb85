package spool.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.log.LogRig.Entry;
import spool.protocol.Payload;
import spool.record.BatchBuilder;
import spool.record.Header;
import spool.record.Marker;
import spool.record.RecordBatch;
import spool.record.RecordCursor;
import spool.runtime.Disk;

class CompactionTest {
    private static final String FILLER = "x".repeat(300);

    private static LogRig compacted(String... settings) {
        return LogRig.with(Stream.concat(Stream.of("cleanup.policy", "compact"), Stream.of(settings))
                .toArray(String[]::new));
    }

    @ParameterizedTest
    @EnumSource(Codec.class)
    void keepsEachKeysLastRecordAsItWas(Codec codec) {
        LogRig rig = compacted();
        var header = new Header("h", new byte[] {7});
        rig.write(rig.batchOf("a=1", "b=1", "c", "d=1")
                .add(5, new byte[] {'e'}, new byte[0], List.of(header))
                .build(codec, new Compression()));
        rig.write("a=2", "d=2");
        List<Entry> before = rig.entries();

        rig.rollAndClean();

        assertThat(rig.entries())
                .isEqualTo(Stream.of(1, 2, 4, 5, 6).map(before::get).toList());
        RecordBatch first = rig.batches().get(0);
        assertThat(first.codec()).isEqualTo(codec);
        assertThat(List.of(first.baseOffset(), first.lastOffset())).containsExactly(0L, 4L);
        RecordCursor record = first.records(new Compression());
        for (int i = 0; i < 3; i++) record.next();
        assertThat(record.headers().get(0).value()).isEqualTo(header.value());
    }

    @Test
    void moreKeysThanFitInMemoryTakeMorePasses() {
        LogRig rig = compacted("log.cleaner.dedupe.buffer.size", "1024");
        for (int round = 0; round < 2; round++) {
            String value = "=" + round;
            for (int first = 0; first < 300; first += 100) {
                rig.write(IntStream.range(first, first + 100)
                        .mapToObj(key -> key + value)
                        .toArray(String[]::new));
            }
        }
        rig.rollAndClean();
        assertThat(rig.records())
                .isEqualTo(IntStream.range(0, 300).mapToObj(key -> key + "=1").toList());
        assertThat(rig.log.view().latestGeneration()).isGreaterThan(5);
    }

    @Test
    void anUncommittedRecordReplacesNothing() {
        LogRig rig = compacted();
        rig.write("a=1", "a=2");
        rig.roll();
        rig.append(rig.batchOf("a=3").build());
        rig.rollAndClean();
        assertThat(rig.records()).containsExactly("a=2", "a=3");

        rig.onOwner(() -> rig.log.truncateTo(2, rig.reader));
        assertThat(rig.records()).containsExactly("a=2");
    }

    @Test
    void aMarkerAndAKeyOfTheSameBytesLeaveEachOtherAlone() {
        LogRig rig = compacted();
        String commitKey = "\0\0\0\1";
        rig.write(new Marker(7, 0, true, 1).toBatch(rig.wallMs()));
        rig.write(commitKey + "=data");
        rig.write(new Marker(7, 0, true, 2).toBatch(rig.wallMs()));
        rig.rollAndClean();
        assertThat(rig.entries()).extracting(Entry::key).containsExactly(commitKey, commitKey, commitKey);
    }

    @Test
    void aTombstoneStaysUntilItIsOldAndEveryReplicaHasCompactedPastIt() {
        LogRig rig = compacted("delete.retention.ms", "10000");
        rig.write("a=1", "b=1");
        // The record's own time has no say.
        rig.write(new BatchBuilder().add(0, new byte[] {'a'}, null).build());
        rig.rollAndClean();
        rig.cutPowerAndRestart();
        rig.onOwner(() -> rig.log.compaction().setCompactedEverywhere(3));
        rig.simulation.runFor(9000);
        rig.write("c=1");
        rig.rollAndClean();
        assertThat(rig.records()).containsExactly("b=1", "a", "c=1");

        rig.onOwner(() -> rig.log.compaction().setCompactedEverywhere(2));
        rig.simulation.runFor(2000);
        rig.clean();
        assertThat(rig.records()).containsExactly("b=1", "a", "c=1");
        assertThat(rig.log.view().awaitedOffset()).isEqualTo(3);

        rig.onOwner(() -> rig.log.compaction().setCompactedEverywhere(3));
        rig.clean();
        assertThat(rig.records()).containsExactly("b=1", "c=1");
        assertThat(rig.log.view().awaitedOffset()).isZero();
    }

    @Test
    void theLastBatchStaysEvenIfEmptySoThatAReaderReachesTheEnd() {
        LogRig rig = compacted("delete.retention.ms", "0");
        rig.onOwner(() -> rig.log.compaction().setCompactedEverywhere(Long.MAX_VALUE));
        rig.write("a=1");
        rig.write("a=2");
        rig.write("a");
        rig.rollAndClean();
        rig.clean();
        assertThat(rig.records()).isEmpty();
        Payload reply =
                rig.reader.readForConsumer(rig.log.view(), 0, 3, 1, true).batches();
        assertThat(RecordBatch.split(reply.toBuffer()))
                .map(RecordBatch::nextOffset)
                .containsExactly(3L);
    }

    @Test
    void aConsumerIsSentTheNextRecordWhereverItStarts() {
        LogRig rig = compacted();
        rig.write("a=1", "b=1");
        rig.write("c=1", "a=2", "b=2");
        rig.write("a=3", "b=3");
        rig.rollAndClean();
        for (int offset = 0; offset < 7; offset++) {
            Payload reply = rig.reader
                    .readForConsumer(rig.log.view(), offset, 7, 1, true)
                    .batches();
            assertThat(new RecordBatch(reply.toBuffer()).baseOffset()).isEqualTo(offset <= 2 ? 2 : 5);
        }
    }

    @Test
    void aReplicaThatCopiesACompactedLogLearnsItsProducersAndEpochs() {
        LogRig leader = compacted();
        RecordBatch numbered = leader.batchOf("a=1", "a=2").build();
        numbered.stampProducer(9, 0, 0);
        leader.write("a=0");
        leader.write(numbered);
        for (int i = 3; i < 12; i++) {
            leader.epoch = i / 3;
            leader.write("a=" + i);
        }
        leader.rollAndClean();

        LogRig follower = leader.peer("follower");
        follower.follow(leader);
        follower.cutPowerAndRestart();

        assertThat(follower.entries()).hasSize(1).isEqualTo(leader.entries());
        assertThat(follower.log.view().epochs()).isEqualTo(leader.log.view().epochs());
        assertThat(follower.log.producers().admit(numbered, true).baseOffset()).isEqualTo(1);
    }

    @Test
    void aJumpInOffsetsIsCopiedOnlyFromWhereTheLeaderHasCompacted() {
        LogRig follower = compacted();
        follower.write("a=1");
        RecordBatch far = follower.batchOf("b=1").build();
        far.placeAt(5_000_000_000L, 0);
        follower.onOwner(() -> assertThat(Copies.append(follower.log, far.bytes(), 0, 100, batch -> {}))
                .isFalse());
        follower.onOwner(() -> assertThat(Copies.append(follower.log, far.bytes(), 0, far.nextOffset(), batch -> {}))
                .isTrue());
        follower.commit();
        follower.cutPowerAndRestart();
        follower.commit();
        follower.rollAndClean();
        assertThat(follower.entries()).map(Entry::offset).containsExactly(0L, 5_000_000_000L);
    }

    @Test
    void aReplicaThatEndsInsideItsLeadersFillingGoesOn() {
        LogRig first = compacted();
        LogRig behind = first.peer("behind");
        first.write("a=1");
        first.write("a=2");
        behind.follow(first);
        first.write("a=3");
        first.write("a=4");
        first.rollAndClean();
        LogRig second = first.peer("second");
        second.follow(first);

        behind.follow(second);
        assertThat(behind.records()).containsExactly("a=1", "a=2", "a=4");
    }

    @Test
    void truncatingRecordsThatReplacedOthersFetchesEverythingAgain() {
        LogRig rig = compacted();
        rig.write("a=1", "b=1");
        rig.write("a=2");
        rig.rollAndClean();
        rig.onOwner(() -> rig.log.truncateTo(2, rig.reader));
        assertThat(rig.log.endOffset()).isZero();
        assertThat(rig.log.compaction().compactedOffset()).isZero();
    }

    @Test
    void mergesSmallSegmentsAndLeavesFullUnchangedOnesAlone() {
        LogRig rig = compacted();
        rig.write("a=" + FILLER, "b=" + FILLER, "c=" + FILLER);
        Segment full = rig.log.view().lastSegment();
        for (int i = 0; i < 5; i++) {
            rig.roll();
            rig.write(i + "=1");
        }
        rig.rollAndClean();
        assertThat(rig.log.view().segments())
                .startsWith(full)
                .map(Segment::baseOffset)
                .containsExactly(0L, 3L, 8L);
        assertThat(rig.records()).hasSize(8);
    }

    @Test
    void waitsForTheDirtyRatio() {
        LogRig rig = compacted("min.cleanable.dirty.ratio", "0.5");
        rig.write("a=1", "big=" + FILLER);
        rig.rollAndClean();
        rig.write("a=2");
        rig.rollAndClean();
        assertThat(rig.records()).contains("a=1");
        rig.write("other=" + FILLER);
        rig.rollAndClean();
        assertThat(rig.records()).doesNotContain("a=1");
    }

    @Test
    void theMinimumLagHoldsARecordBackAndTheMaximumForcesItThrough() {
        LogRig rig = compacted("min.compaction.lag.ms", "5000", "max.compaction.lag.ms", "20000");
        rig.write("a=1", "a=2", "big=" + FILLER);
        rig.rollAndClean();
        assertThat(rig.records()).contains("a=1");
        rig.simulation.runFor(5000);
        rig.clean();
        assertThat(rig.records()).doesNotContain("a=1");

        rig.set("min.cleanable.dirty.ratio", "0.99");
        rig.write("a=3");
        rig.simulation.runFor(19_000);
        rig.clean();
        assertThat(rig.records()).contains("a=2");
        rig.simulation.runFor(2000);
        rig.clean();
        assertThat(rig.records()).doesNotContain("a=2");
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 15, 66})
    void aFlippedBitStopsThePassAndIsNotSealedIn(int positionInBatch) {
        LogRig rig = compacted();
        rig.write("a=1");
        rig.write("a=2", "b=1");
        rig.write("b=2");
        rig.roll();
        Segment segment = rig.log.view().segments().get(0);
        rig.machine.disk().flipBit(segment.file().path(), rig.batches().get(0).sizeBytes() + positionInBatch);
        rig.clean();
        assertThat(rig.log.view().segments()).startsWith(segment);
        assertThat(rig.fileNames()).noneMatch(name -> name.endsWith(".cleaned"));

        // The cleaner is free for other logs.
        rig.deleteAndRemakeTopic();
        rig.write("c=1", "c=2");
        rig.rollAndClean();
        assertThat(rig.records()).containsExactly("c=2");
    }

    @Test
    void aPassThatRunsOutOfSpaceCleansUpAndIsTriedAgain() {
        LogRig rig = compacted();
        rig.write("a=1", "a=" + FILLER);
        rig.roll();
        rig.machine.disk().failNextWrite(path -> path.toString().endsWith(".cleaned"));
        rig.clean();
        assertThat(rig.records()).hasSize(2);
        assertThat(rig.fileNames()).noneMatch(name -> name.endsWith(".cleaned"));
        rig.simulation.runFor(60_000);
        rig.clean();
        assertThat(rig.records()).hasSize(1);
    }

    @Test
    void aFetchInProgressOutlivesTheSwap() {
        LogRig rig = compacted();
        rig.write("a=1", "a=2");
        rig.cutPowerAndRestart();
        rig.commit();
        Payload sending = rig.reader.read(rig.log.view(), 0, 2, 1000, true).batches();
        ByteBuffer expected = sending.toBuffer();
        rig.rollAndClean();
        assertThat(sending.toBuffer()).isEqualTo(expected);

        rig.simulation.runFor(61_000);
        assertThatThrownBy(sending::toBuffer).isInstanceOf(UncheckedIOException.class);
        assertThat(rig.fileNames()).noneMatch(name -> name.endsWith(".deleted"));
    }

    @Test
    void aPassOverADeletedTopicNeverTouchesItsNamesake() {
        for (int delayUs = 0; delayUs < 12_000; delayUs += 250) {
            LogRig rig = compacted();
            for (int i = 0; i < 6; i++) rig.write(i % 4 + "=" + FILLER);
            rig.roll();
            rig.startCleaner();
            long untilUs = rig.simulation.nowUs() + delayUs;
            rig.simulation.afterUs(delayUs, () -> {});
            rig.await("the moment comes", () -> rig.simulation.nowUs() >= untilUs);
            rig.deleteAndRemakeTopic();
            rig.write("new=1");
            rig.simulation.runFor(61_000);
            assertThat(rig.records()).containsExactly("new=1");
            assertThat(rig.fileNames()).hasSize(5);
        }
    }

    @Test
    void readsNoFasterThanItIsAllowedTo() {
        LogRig rig = compacted("log.cleaner.io.max.bytes.per.second", "100");
        rig.write("a=1", "a=" + FILLER);
        long startMs = rig.simulation.nowMs();
        rig.rollAndClean();
        assertThat(rig.simulation.nowMs() - startMs).isBetween(7000L, 8000L);
    }

    @Test
    void aPassThatIsCutShortAfterAnIndexWasRebuiltReplacesNothing() {
        LogRig rig = compacted();
        rig.write("a=1", "a=2", "b=1");
        rig.rollAndClean();
        long generation = rig.log.view().latestGeneration();
        rig.machine.kill();
        Disk disk = rig.machine.disk().files();
        disk.delete(LogRig.DIRECTORY.resolve("00000000000000000000.index"));
        rig.start();

        long next = rig.log.view().latestGeneration() + 1;
        rig.machine.kill();
        disk.create(LogRig.DIRECTORY.resolve("00000000000000000000.log." + next + ".cleaned"))
                .close();

        assertThat(rig.start().records()).containsExactly("a=2", "b=1");
        assertThat(next).isGreaterThan(generation);
    }
}
