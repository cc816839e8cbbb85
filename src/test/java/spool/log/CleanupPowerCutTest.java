package spool.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import spool.compress.Codec;
import spool.log.LogRig.Entry;
import spool.record.RecordBatch;
import spool.simulator.Loss;
import spool.simulator.Simulation;

/**
 * Cuts the power at each file operation of a workload in turn, and again during the recovery that follows. The workload
 * appends while compaction, retention and checkpoints run behind it, truncates, and starts afresh.
 */
class CleanupPowerCutTest {
    private static final int STEPS = 45;
    private static final Map<String, String> BROKER = Map.of(
            "log.checkpoint.bytes", "2500",
            "log.journal.max.append.bytes", "450",
            "log.cleaner.io.buffer.size", "0",
            "log.cleaner.dedupe.buffer.size", "1024");
    private static final Map<String, String> TOPIC = Map.of(
            "cleanup.policy", "compact,delete",
            "segment.bytes", "1024",
            "index.interval.bytes", "100",
            "retention.bytes", "3500",
            "min.cleanable.dirty.ratio", "0.2",
            "delete.retention.ms", "10",
            "file.delete.delay.ms", "15");

    @ParameterizedTest
    @EnumSource(Loss.class)
    void eachKeysLastValueSurvivesAndNoDeletedKeyReturns(Loss loss) {
        for (long seed = 1; seed <= Long.getLong("spool.seeds", 1); seed++) {
            long operations = new Run(seed * 3 + loss.ordinal(), loss, 0).perform();
            assertThat(operations).isGreaterThan(150);
            for (long cutAt = 1; cutAt <= operations; cutAt++) {
                new Run(seed * 3 + loss.ordinal(), loss, cutAt).perform();
            }
        }
    }

    private static final class Run {
        private final LogRig rig;
        private final RandomGenerator random;
        private final String name;

        /** Everything that was appended and has not surely been truncated. */
        private final NavigableMap<Long, Entry> written = new TreeMap<>();

        private long durableStart;
        private long durableEnd;
        private long highestStart;

        Run(long seed, Loss loss, long cutAt) {
            rig = new LogRig(Simulation.withSeed(seed), "node", BROKER, TOPIC);
            random = new SplittableRandom(seed);
            name = "seed " + seed + ", cut at " + cutAt;
            rig.machine.disk().setLoss(loss);
            rig.start();
            rig.machine.disk().cutPowerAtOperation(cutAt);
        }

        long perform() {
            long before = rig.machine.disk().operations();
            for (int step = 0; step < STEPS; step++) {
                try {
                    step();
                } catch (LogRig.PowerFailed e) {
                    rig.machine
                            .disk()
                            .cutPowerAtOperation(rig.simulation.random().nextInt(1, 25));
                    recover();
                }
            }
            long operations = rig.machine.disk().operations() - before;
            rig.machine.disk().cutPowerAtOperation(0);
            rig.machine.powerCut();
            recover();
            return operations;
        }

        private void step() {
            rig.onOwner(() -> rig.log.compaction().setCompactedEverywhere(Long.MAX_VALUE));
            append();
            switch (random.nextInt(40)) {
                case 0, 1, 2, 3, 4 -> truncate();
                case 5, 6 -> moveStart(() -> rig.deleteBefore(Math.min(start() + 5, rig.log.highWatermark())));
                case 7, 8, 9, 10 -> moveStart(rig::enforceRetention);
                case 11 -> restart();
                default -> rig.startCleaner();
            }
            rig.commit();
            durableEnd = rig.log.endOffset();
        }

        private long start() {
            return rig.log.view().startOffset();
        }

        private void append() {
            var records = new String[random.nextInt(1, 9)];
            for (int i = 0; i < records.length; i++) {
                String value = "=" + random.nextInt(1000) + "x".repeat(random.nextInt(100));
                records[i] = random.nextInt(1 << random.nextInt(7)) + (random.nextInt(5) == 0 ? "" : value);
            }
            RecordBatch batch = rig.batchOf(records)
                    .build(random.nextInt(8) == 0 ? Codec.GZIP : Codec.NONE, rig.reader.compression());
            batch.placeAt(rig.log.endOffset(), rig.epoch);
            for (Entry entry : rig.entriesOf(batch)) written.put(entry.offset(), entry);
            rig.append(batch);
        }

        /** Cuts off some batches that are not committed, and perhaps not yet flushed. */
        private void truncate() {
            if (random.nextBoolean()) {
                rig.await("the log is flushed", () -> rig.log.flushedOffset() == rig.log.endOffset());
                durableEnd = rig.log.endOffset();
            }
            long end = rig.log.endOffset();
            for (int i = random.nextInt(1, 5); i > 0; i--) append();
            rig.onOwner(() -> rig.log.truncateTo(end, rig.reader));
            rig.commit();
            written.tailMap(end).clear();
            rig.epoch++;
        }

        private void moveStart(Runnable action) {
            highestStart = Math.max(highestStart, rig.log.highWatermark());
            action.run();
            durableStart = start();
            highestStart = start();
        }

        private void restart() {
            long offset = rig.log.endOffset() + 10;
            highestStart = offset;
            rig.onOwner(() -> rig.log.restartAt(offset, rig.epoch));
            rig.commit();
            durableStart = offset;
        }

        private void recover() {
            try {
                rig.start();
            } catch (LogRig.PowerFailed e) {
                rig.start();
            }
            rig.machine.disk().cutPowerAtOperation(0);
            assertThat(start()).as(name).isBetween(durableStart, highestStart);
            assertThat(rig.log.endOffset()).as(name).isGreaterThanOrEqualTo(durableEnd);
            written.headMap(start()).clear();
            written.tailMap(rig.log.endOffset()).clear();
            List<Entry> found = rig.entries();
            assertThat(found).as(name).allMatch(entry -> entry.equals(written.get(entry.offset())));
            assertThat(lastValues(found)).as(name).isEqualTo(lastValues(written.values()));
            if (!found.isEmpty()) {
                assertThat(rig.fileNames())
                        .as(name)
                        .hasSize(3 * rig.log.view().segments().size() + 2);
                Entry latest = Collections.max(found, Comparator.comparingLong(Entry::timestamp));
                assertThat(rig.reader
                                .findByTime(rig.log.view(), latest.timestamp())
                                .orElseThrow()
                                .offset())
                        .as(name)
                        .isEqualTo(latest.offset());
            }
        }

        private static Map<String, String> lastValues(Collection<Entry> entries) {
            var values = new TreeMap<String, String>();
            for (Entry entry : entries) values.compute(entry.key(), (key, old) -> entry.value());
            return values;
        }
    }
}
