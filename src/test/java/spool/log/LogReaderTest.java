package spool.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.config.BrokerConfig;
import spool.protocol.PartitionId;
import spool.protocol.TopicPartition;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;
import spool.record.RecordCursor;
import spool.runtime.Loop;
import spool.simulator.SimulatedWorld;
import spool.simulator.Simulation;

/** Compares every kind of lookup with a plain list of the batches, over logs of random shapes. */
class LogReaderTest {
    private final List<RecordBatch> appended = new ArrayList<>();
    private final LogReader reader = new LogReader();
    private LogView view;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void findsWhatAPlainListWould(long seed) {
        var random = new SplittableRandom(seed);
        build(seed, random);
        for (int i = 0; i < 500; i++) {
            long offset = random.nextLong(view.endOffset() + 1);
            long limitOffset = random.nextBoolean()
                    ? view.endOffset()
                    : appended.get(random.nextInt(appended.size())).baseOffset();
            checkRead(offset, limitOffset, random.nextInt(1 << random.nextInt(1, 18)), random.nextBoolean());
            checkTime(random.nextLong(-5, view.maxTimestamp() + 5));
        }
    }

    private void checkRead(long offset, long limitOffset, int maxBytes, boolean atLeastOne) {
        List<RecordBatch> wanted = appended.stream()
                .filter(batch -> batch.lastOffset() >= offset && batch.lastOffset() < limitOffset)
                .toList();
        var expected = new ArrayList<ByteBuffer>();
        int sizeBytes = 0;
        for (RecordBatch batch : wanted) {
            sizeBytes += batch.sizeBytes();
            boolean fits = sizeBytes <= maxBytes || (atLeastOne && expected.isEmpty());
            if (!fits
                    || view.segmentsFrom(batch.baseOffset()).get(0)
                            != view.segmentsFrom(offset).get(0)) {
                break;
            }
            expected.add(batch.bytes());
        }
        LogReader.Found found = reader.read(view, offset, limitOffset, maxBytes, atLeastOne);
        assertThat(RecordBatch.split(found.batches().toBuffer()))
                .map(RecordBatch::bytes)
                .isEqualTo(expected);
        assertThat(found.batches().sizeBytes())
                .isEqualTo(expected.stream().mapToInt(ByteBuffer::remaining).sum());
        if (expected.size() < wanted.size()) assertThat(found.hasMore()).isTrue();
    }

    private void checkTime(long timestamp) {
        for (RecordBatch batch : appended) {
            for (RecordCursor record = batch.records(reader.compression()); record.next(); ) {
                if (record.timestamp() < timestamp) continue;
                assertThat(reader.findByTime(view, timestamp))
                        .contains(new LogReader.Timed(record.timestamp(), record.offset(), batch.leaderEpoch()));
                return;
            }
        }
        assertThat(reader.findByTime(view, timestamp)).isEmpty();
    }

    private void build(long seed, RandomGenerator random) {
        Simulation simulation = Simulation.withSeed(seed);
        SimulatedWorld world = simulation.machine("node").boot();
        var config = new BrokerConfig(Map.of(
                "log.segment.bytes", seed % 2 == 0 ? "50000" : "5000000",
                "log.index.interval.bytes", seed % 3 == 0 ? "0" : "4096",
                "log.checkpoint.bytes", "300000"));
        Loop owner = world.startLoop("owner");
        world.run(() -> {
            DataDirectory directory = DataDirectory.open(world.disk(), Path.of("/data"), 1, random);
            var store = new LogStore(
                    world,
                    world.startPool("disk", 2),
                    LogStore.Options.of(LogStore.Kind.PARTITIONS, directory, config));
            Log log = store.create(new LogSpec(
                    new PartitionId(new UUID(1, 1), 0),
                    new TopicPartition("t", 0),
                    owner,
                    config.topicConfig(Map.of())));
            log.listen(() -> view = log.view());
            for (int i = 0; i < 1500; i++) {
                RecordBatch batch = randomBatch(random, i * 10L);
                appended.add(batch);
                int epoch = i / 400;
                simulation.after(i / 3, () -> owner.execute(() -> log.append(batch, epoch)));
            }
        });
        simulation.runFor(1000);
    }

    private static RecordBatch randomBatch(RandomGenerator random, long roughTime) {
        var batch = new BatchBuilder();
        for (int i = random.nextInt(1, 4); i > 0; i--) {
            batch.add(
                    roughTime + random.nextInt(300),
                    null,
                    new byte[random.nextInt(random.nextInt(20) == 0 ? 6000 : 100)]);
        }
        return batch.build();
    }
}
