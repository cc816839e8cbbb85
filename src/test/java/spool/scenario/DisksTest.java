package spool.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import spool.client.ConsumerRecord;
import spool.client.KafkaConsumer;
import spool.config.ConfigResource;
import spool.log.Salvage;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.TopicImage;
import spool.protocol.DescribeLogDirs;
import spool.protocol.TopicPartition;
import spool.runtime.Disk;

/** Directories that fail, stall, fill, vanish and rot. */
class DisksTest {
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);
    private static final TopicPartition OTHER = new TopicPartition("orders", 1);
    private static final String SEGMENT = "00000000000000000000";

    private SimulatedCluster cluster;
    private NumberedWriter writer;

    @Test
    void failedDirectoryGivesUpItsPartitionsAndTheOtherGoesOn() {
        start(3);
        SimulatedNode node = leaderOf(ORDERS);
        Path failing = rootOf(node, ORDERS);
        node.disk().failNextFlush(path -> path.startsWith(failing));

        writeSome();

        assertThat(cluster.stateOf(ORDERS).offline()).containsExactly(node.id());
        assertThat(cluster.stateOf(ORDERS).isr()).hasSize(2).doesNotContain(node.id());
        assertThat(cluster.stateOf(OTHER).isr()).contains(node.id());
        assertThat(describe(node).results())
                .map(result -> result.logDir() + " " + result.errorCode() + " "
                        + result.topics().size())
                .containsExactlyInAnyOrder(failing + " KAFKA_STORAGE_ERROR 0", rootOf(node, OTHER) + " NONE 1");
        restart(node, () -> {});
        cluster.awaitWhole(30_000);
        writer.verify();
    }

    @Test
    void stalledLeaderStepsAsideAndReturns() {
        start(3);
        SimulatedNode node = leaderOf(ORDERS);
        node.disk().stall(30_000);
        long startMs = cluster.simulation().nowMs();

        writeSome();

        assertThat(cluster.simulation().nowMs() - startMs).isLessThan(20_000);
        assertThat(cluster.stateOf(ORDERS).offline()).containsExactly(node.id());
        cluster.awaitWhole(40_000);
        writer.verify();
    }

    @Test
    void logThatWasMovedOrLostItsCheckpointIsFound() {
        SimulatedNode node = start(1);
        Disk disk = node.disk().files();
        Path from = rootOf(node, ORDERS);
        Path to = rootOf(node, OTHER);
        restart(node, () -> disk.rename(from.resolve("orders-0"), to.resolve("orders-0")));
        assertThat(rootOf(node, ORDERS)).isEqualTo(to);
        writeSome();
        restart(node, () -> disk.delete(to.resolve("partitions.checkpoint")));
        writeSome();
        restart(node, () -> node.disk().flipBit(to.resolve("partitions.checkpoint"), 30));
        writer.verify();
    }

    @Test
    void flippedBitInTheJournalIsNotTakenForItsEnd() {
        SimulatedNode node = start(1);
        Path root = rootOf(node, ORDERS);
        node.machine().powerCut();
        node.disk().flipBit(root.resolve("partitions.journal-0"), 2);
        cluster.start();

        assertThat(cluster.stateOf(ORDERS).leader()).isEqualTo(TopicImage.NO_LEADER);
        assertThat(story()).contains("partitions.journal-0 is damaged at position 0");
        assertThat(cluster.readAll(OTHER)).hasSize(20);
    }

    @Test
    void wipedDirectoryIsCopiedAgain() {
        start(3);
        SimulatedNode node = leaderOf(ORDERS);
        Path root = rootOf(node, ORDERS);
        restart(node, () -> node.removeDurably(root));
        cluster.awaitWhole(30_000);

        assertThat(node.replica(ORDERS).view().log().endOffset()).isEqualTo(20);
        writer.verify();
    }

    @Test
    void onlyCopyInAWipedDirectoryLeadsAgainOnlyIfAnOperatorSaysSo() {
        SimulatedNode node = start(1);
        Path root = rootOf(node, ORDERS);
        restart(node, () -> node.removeDurably(root));
        restart(node, () -> {});
        cluster.simulation().runFor(3000);
        assertThat(cluster.stateOf(ORDERS).leader()).isEqualTo(TopicImage.NO_LEADER);
        assertThat(cluster.readAll(OTHER)).hasSize(20);

        set("unclean.leader.election.enable", "true");

        assertThat(cluster.readAll(ORDERS)).isEmpty();
    }

    @Test
    void directoryThatCannotBeReadAtStartIsNotTakenForEmpty() {
        SimulatedNode node = start(1);
        Disk disk = node.disk().files();
        Path root = rootOf(node, ORDERS);
        restart(node, () -> {
            disk.rename(root, Path.of("/aside"));
            disk.writeAll(root, new byte[1]);
        });
        assertThat(cluster.stateOf(ORDERS).leader()).isEqualTo(TopicImage.NO_LEADER);

        restart(node, () -> {
            disk.delete(root);
            disk.rename(Path.of("/aside"), root);
        });
        writer.verify();
    }

    @Test
    void lowerMinimumDropsEligibleLeadersAndOutlivesASnapshot() {
        start(3);
        set("min.insync.replicas", "3");
        int leader = cluster.stateOf(ORDERS).leader();
        cluster.brokers().stream()
                .filter(node -> node.id() != leader)
                .findFirst()
                .orElseThrow()
                .machine()
                .kill();
        cluster.runUntil(
                "a replica is only eligible",
                () -> !cluster.stateOf(ORDERS).elr().isEmpty());

        set("min.insync.replicas", "2");
        cluster.await(
                "a group has a setting",
                () -> cluster.admin()
                        .configs()
                        .alter(ConfigResource.group("g"), Map.of("consumer.session.timeout.ms", "50000"), List.of()));

        assertThat(cluster.stateOf(ORDERS).elr()).isEmpty();
        MetadataImage restored = MetadataImage.EMPTY.after(cluster.image().toRecords());
        assertThat(restored.settings().values())
                .hasSize(1)
                .isEqualTo(cluster.image().settings().values());
        assertThat(restored.topics()).isEqualTo(cluster.image().topics());
    }

    @Test
    void fullDiskRefusesRecordsServesReadsAndResumes() {
        SimulatedNode node = start(1);
        cluster.createTopic("bulk", 1, Map.of());
        for (int i = 0; i < 8; i++) writer.write(new TopicPartition("bulk", 0), 900_000);
        writer.awaitAnswers();
        node.disk().setCapacity(node.disk().usedBytes());
        restart(node, () -> {});

        writer.write(ORDERS, 100);
        cluster.simulation().runFor(3000);
        assertThat(writer.isAllAnswered()).isFalse();
        assertThat(story()).contains(rootOf(node, ORDERS) + " is full");
        assertThat(cluster.readAll(ORDERS)).hasSize(20);

        cluster.await("a topic is deleted", () -> cluster.admin().deleteTopic("bulk"));
        writer.awaitAnswers();
        assertThat(cluster.readAll(ORDERS)).hasSize(21);
    }

    @Test
    void fullFollowerLeavesTheIsrAtOnceAndIsFreedByItsLeadersDeletions() {
        start(3);
        for (int i = 0; i < 8; i++) writer.write(ORDERS, 900_000);
        writer.awaitAnswers();
        PartitionState state = cluster.stateOf(ORDERS);
        SimulatedNode follower = cluster.node(state.replicas().get(1));
        follower.disk().setCapacity(follower.disk().usedBytes());
        long startMs = cluster.simulation().nowMs();

        for (int i = 0; i < 3; i++) writer.write(ORDERS, 200_000);
        writer.awaitAnswers();
        assertThat(cluster.simulation().nowMs() - startMs).isLessThan(2000);
        assertThat(cluster.stateOf(ORDERS).isr()).doesNotContain(follower.id());

        cluster.await("records are deleted", () -> cluster.admin().deleteRecords(ORDERS, 28));
        cluster.awaitWhole(10_000);
        assertThat(follower.replica(ORDERS).view().log().endOffset()).isEqualTo(31);
    }

    @Test
    void flippedBitThatAConsumerWouldReadIsMendedFromAReplica() {
        start(3);
        SimulatedNode node = leaderOf(ORDERS);
        Path segment = fileOf(node, ".log");
        byte[] sound = node.disk().files().readAll(segment);
        node.disk().flipBit(segment, 1000);
        node.disk().evict(path -> false, 0);
        cluster.simulation().runFor(11_000);

        writer.verify();
        cluster.awaitWhole(30_000);

        assertThat(story()).contains(segment + " is damaged at position");
        assertThat(node.disk().files().readAll(segment)).isEqualTo(sound);
    }

    @Test
    void flippedBitInAnIndexIsMendedInPlace() {
        SimulatedNode node = start(1);
        for (String suffix : List.of(".index", ".timeindex")) {
            Path index = fileOf(node, suffix);
            restart(node, () -> {});
            byte[] sound = node.disk().files().readAll(index);
            restart(node, () -> node.disk().flipBit(index, 6));

            writer.verify();
            assertThat(node.disk().files().readAll(index)).isEqualTo(sound);
        }
    }

    /** Each field of a batch, whether or not its checksum covers it, in the first, a middle and the last batch. */
    @Test
    void onlyCopyGoesOfflineAndSalvageLosesJustTheDamagedBatch() {
        for (int batch : List.of(0, 7, 19)) {
            for (int field : List.of(3, 7, 10, 13, 16, 100)) {
                SimulatedNode node = start(1);
                Path segment = fileOf(node, ".log");
                long position = batch * node.disk().files().open(segment).size() / 20;
                restart(node, () -> node.disk().flipBit(segment, position + field));
                cluster.clientLoop().execute(() -> {
                    KafkaConsumer consumer = cluster.newConsumer(Map.of("auto.offset.reset", "earliest"));
                    consumer.assign(List.of(ORDERS));
                    consumer.poll(1000);
                });
                cluster.runUntil(
                        "it is offline",
                        () -> cluster.stateOf(ORDERS).leader() == TopicImage.NO_LEADER
                                && node.replica(ORDERS).damage() != null);
                restart(node, () -> {});
                assertThat(node.replica(ORDERS).damage().message())
                        .isEqualTo(segment + " is damaged at position " + position);

                restart(node, () -> {
                    var salvage = new Salvage(node.machine().boot().disk(), segment.getParent());
                    var expected =
                            new Salvage.Report(19, List.of(new Salvage.Loss(segment, position, batch, batch + 1)));
                    assertThat(salvage.survey()).isEqualTo(expected);
                    assertThat(salvage.apply()).isEqualTo(expected);
                    node.machine().kill();
                });

                writer.write(ORDERS, 200);
                writer.awaitAnswers();
                assertThat(cluster.readAll(ORDERS))
                        .map(ConsumerRecord::offset)
                        .isEqualTo(LongStream.rangeClosed(0, 20)
                                .filter(offset -> offset != batch)
                                .boxed()
                                .toList());
            }
        }
    }

    @Test
    void coldReadsByAConsumerAndAFollowerDelayNobodyElse() {
        start(3);
        SimulatedNode leader = leaderOf(ORDERS);
        cluster.createTopic("hot", 3, Map.of());
        SimulatedNode follower = cluster.node(cluster.stateOf(ORDERS).replicas().get(1));
        Path root = rootOf(follower, ORDERS);
        follower.machine().kill();
        follower.removeDurably(root);
        cluster.simulation().runFor(11_000);
        leader.disk().evict(path -> path.toString().endsWith("orders-0/" + SEGMENT + ".log"), 5000);
        follower.start();
        cluster.clientLoop().execute(() -> {
            KafkaConsumer consumer = cluster.newConsumer(Map.of("auto.offset.reset", "earliest"));
            consumer.assign(List.of(ORDERS));
            consumer.poll(10_000);
        });

        for (int round = 0; round < 20; round++) {
            long startMs = cluster.simulation().nowMs();
            for (int partition = 0; partition < 3; partition++) writer.write(new TopicPartition("hot", partition), 10);
            writer.awaitAnswers();
            assertThat(cluster.simulation().nowMs() - startMs).isLessThan(1000);
            cluster.simulation().runFor(100);
        }

        assertThat(follower.replica(ORDERS).view().log().endOffset())
                .as("the cold read is still under way")
                .isZero();
        leader.disk().evict(null, 0);
        cluster.awaitWhole(30_000);
        writer.verify();
    }

    /** The brokers have a directory for each of the two partitions, and a controller of their own. */
    private SimulatedNode start(int brokers) {
        Map<String, String> settings = Map.of(
                "log.dirs",
                "/data,/more",
                "metadata.log.dir",
                "/metadata",
                "log.index.interval.bytes",
                "100",
                "num.io.threads",
                "1",
                "log.segment.bytes",
                "1000000",
                "log.dir.reserve.bytes",
                "1200000");
        cluster = new SimulatedCluster(7, brokers == 1 ? Topology.combined(1) : Topology.apart(1, brokers), settings)
                .start();
        cluster.createTopic("orders", 2, Map.of());
        writer = new NumberedWriter(cluster, Map.of("linger.ms", "0"));
        writeSome();
        cluster.simulation().runFor(100); // Until the segments hold it all.
        return cluster.brokers().get(0);
    }

    private void writeSome() {
        for (int i = 0; i < 20; i++) {
            writer.write(ORDERS, 200);
            writer.write(OTHER, 10);
            writer.awaitAnswers();
        }
    }

    private void restart(SimulatedNode node, Runnable whileStopped) {
        node.stop();
        cluster.runUntil("the node has stopped", () -> !node.machine().isRunning());
        whileStopped.run();
        node.start();
        cluster.runUntil("the node is ready", node::isReady);
    }

    private void set(String name, String value) {
        cluster.await(
                name + " is changed",
                () -> cluster.admin().configs().alter(ConfigResource.topic("orders"), Map.of(name, value), List.of()));
    }

    private DescribeLogDirs.Response describe(SimulatedNode node) {
        return cluster.await(
                "the broker answers",
                () -> cluster.admin()
                        .calls()
                        .toBroker(node.id(), DescribeLogDirs.API, new DescribeLogDirs.Request(null)));
    }

    private SimulatedNode leaderOf(TopicPartition partition) {
        return cluster.node(cluster.stateOf(partition).leader());
    }

    private static Path rootOf(SimulatedNode node, TopicPartition partition) {
        return node.replica(partition).directory().path();
    }

    private static Path fileOf(SimulatedNode node, String suffix) {
        return rootOf(node, ORDERS).resolve("orders-0").resolve(SEGMENT + suffix);
    }

    private String story() {
        return cluster.simulation().story().toString();
    }
}
