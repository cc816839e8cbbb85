package spool.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import spool.protocol.ErrorCode;
import spool.record.RecordBatch;
import spool.simulator.Machine;
import spool.simulator.Simulation;

/** The client against brokers that fail in ways that a test chooses. */
class RetryTest {
    @Test
    void recordsAreWrittenOnceAndInOrderThroughErrorsResetsAndNewLeaders() {
        for (int seed = 0; seed < 100; seed++) {
            var simulation = Simulation.withSeed(seed);
            var cluster = new ScriptedCluster(simulation);
            var application = new Application(simulation, Map.of("buffer.memory", "2000", "retry.backoff.ms", "2"));
            RandomGenerator random = simulation.random();
            cluster.beforeAppend = () -> random.nextInt(6) == 0 ? ErrorCode.NOT_ENOUGH_REPLICAS : ErrorCode.NONE;
            cluster.afterAppend = () -> random.nextInt(4) == 0 ? ErrorCode.REQUEST_TIMED_OUT : ErrorCode.NONE;
            for (int fault = 0; fault < 10; fault++) {
                Machine broker = simulation.machine("broker-" + (1 + fault % 2));
                simulation.after(random.nextInt(300), cluster::moveLeader);
                simulation.after(random.nextInt(300), () -> simulation.network().reset(application.machine, broker));
            }
            application.startReading();
            application.send(400);
            application.assertExactlyOnce(400);
        }
    }

    @Test
    void batchesBehindOneThatFailsForGoodAreWrittenUnderANewEpoch() {
        var simulation = Simulation.withSeed(1);
        var cluster = new ScriptedCluster(simulation);
        var application = new Application(simulation, Map.of("batch.size", "0"));
        var appends = new AtomicInteger();
        cluster.beforeAppend = () -> appends.getAndIncrement() == 2 ? ErrorCode.INVALID_RECORD : ErrorCode.NONE;

        application.startReading();
        application.send(8);
        application.awaitOutcomes(8);
        application.awaitRead(7);

        assertThat(application.failures).singleElement().asString().contains("numbers-0", "INVALID_RECORD");
        assertThat(application.read).containsExactly(0, 1, 3, 4, 5, 6, 7);
        assertThat(cluster.log).extracting(RecordBatch::producerEpoch).containsExactly(0, 0, 1, 1, 1, 1, 1);
    }

    @Test
    void recordFailsAtItsDeliveryTimeoutWithTheReason() {
        var simulation = Simulation.withSeed(1);
        var cluster = new ScriptedCluster(simulation);
        var application = new Application(simulation, Map.of("delivery.timeout.ms", "5000"));
        cluster.beforeAppend = () -> ErrorCode.NOT_ENOUGH_REPLICAS;

        application.send(1);
        application.awaitOutcomes(1);

        assertThat(application.failures).singleElement().asString().contains("5000 ms", "NOT_ENOUGH_REPLICAS");
        assertThat(simulation.nowMs()).isBetween(5000L, 5500L);
    }

    @Test
    void consumerIsToldWhenANewLeaderLacksWhatItHasRead() {
        var simulation = Simulation.withSeed(1);
        var cluster = new ScriptedCluster(simulation);
        var application = new Application(simulation, Map.of("batch.size", "0"));
        application.startReading();
        application.send(3);
        application.assertExactlyOnce(3);

        cluster.log.subList(1, 3).clear();
        cluster.moveLeader();
        application.send(3);
        application.awaitRead(6);

        assertThat(application.failures)
                .singleElement()
                .isInstanceOf(LogTruncationException.class)
                .asString()
                .contains("offsets 1 to 2");
        assertThat(application.read).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(application.acknowledged).containsEntry(3, 1L);
    }
}
