package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import spool.client.Admin;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.simulator.Loss;

/**
 * Cuts the power at each file operation of a workload in turn, and again during the recovery that follows. The workload
 * founds a cluster, goes through the journal and past it, rolls segments, checkpoints, stops cleanly, and deletes a
 * topic and makes it again.
 */
class PowerCutScenarioTest {
    private static final long NEVER = -1;
    private static final Map<String, String> SMALL_EVERYTHING = Map.of(
            "log.segment.bytes", "6000",
            "log.index.interval.bytes", "500",
            "log.checkpoint.bytes", "9000",
            "log.journal.max.append.bytes", "1500",
            "auto.create.topics.enable", "false");

    @ParameterizedTest
    @EnumSource(Loss.class)
    void noAcknowledgedRecordIsLostRepeatedOrReordered(Loss loss) {
        for (long seed = 1; seed <= Long.getLong("spool.seeds", 1); seed++) {
            long operations = new Run(seed, loss, NEVER).perform();
            assertThat(operations).isGreaterThan(200);
            for (long cutAt = 1; cutAt <= operations; cutAt++) new Run(seed, loss, cutAt).perform();
        }
    }

    private static final class Run {
        private final SimulatedCluster cluster;
        private final SimulatedNode node;
        private final RandomGenerator random;
        private boolean isSecondCutSet;

        Run(long seed, Loss loss, long cutAt) {
            cluster = new SimulatedCluster(seed, SMALL_EVERYTHING);
            node = cluster.node(1);
            random = new SplittableRandom(seed);
            node.disk().setLoss(loss);
            isSecondCutSet = cutAt == NEVER;
            if (cutAt != NEVER) node.disk().cutPowerAtOperation(cutAt);
            cluster.simulation().story().tell("test", "will cut the power at operation " + cutAt);
        }

        /** Returns the number of file operations that the workload took. */
        long perform() {
            keepRunning();
            create("kept", 3);
            create("remade", 1);
            var writer = new NumberedWriter(cluster, Map.of("linger.ms", "0", "batch.size", "2000"));
            write(new NumberedWriter(cluster, Map.of()), "remade", 1, 6);
            write(writer, "kept", 3, 30);
            settle(() -> cluster.admin().deleteTopic("remade"), ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
            create("remade", 1);
            write(writer, "remade", 1, 4);
            cluster.runUntil("the node is up", node::isReady);
            node.stop();
            write(writer, "kept", 3, 10);
            long operations = node.disk().operations();

            // Whatever was acknowledged since the last cut must outlive one too.
            if (node.machine().isPowered()) node.machine().powerCut();
            writer.verify();
            return operations;
        }

        private void keepRunning() {
            if (!node.machine().isRunning()) {
                if (!isSecondCutSet
                        && node.disk().operations() > 0
                        && !node.machine().isPowered()) {
                    isSecondCutSet = true;
                    node.disk()
                            .cutPowerAtOperation(cluster.simulation().random().nextInt(1, 60));
                }
                node.start();
            }
            cluster.simulation().after(50, this::keepRunning);
        }

        private void create(String topic, int partitions) {
            settle(
                    () -> cluster.admin().createTopic(topic, partitions, Admin.BROKER_DEFAULT, Map.of()),
                    ErrorCode.TOPIC_ALREADY_EXISTS);
        }

        /** A request that is sent again after a cut may find its own work done. */
        private <T> void settle(Supplier<CompletableFuture<T>> request, ErrorCode ifDoneAlready) {
            try {
                cluster.await("the controller answers", request);
            } catch (CompletionException e) {
                assertThat(((ApiException) e.getCause()).error().code()).isEqualTo(ifDoneAlready);
            }
        }

        private void write(NumberedWriter writer, String topic, int partitions, int count) {
            for (int i = 0; i < count; i++) {
                int sizeBytes = random.nextInt(4) == 0 ? random.nextInt(1500, 3000) : random.nextInt(700);
                writer.write(new TopicPartition(topic, random.nextInt(partitions)), sizeBytes);
                cluster.simulation().runFor(random.nextInt(3));
                if (i % 5 == 0) writer.awaitAnswers();
            }
            writer.awaitAnswers();
        }
    }
}
