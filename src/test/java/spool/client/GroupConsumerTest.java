package spool.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.scenario.NumberedWriter;
import spool.scenario.SimulatedCluster;
import spool.scenario.SimulatedMember;
import spool.simulator.Simulation;

/** Our consumer in a group, on the broker that ships. */
class GroupConsumerTest {
    private static final List<String> ORDERS = List.of("orders");
    private static final TopicPartition FIRST = new TopicPartition("orders", 0);
    private static final TopicPartition SECOND = new TopicPartition("orders", 1);

    private final SimulatedCluster cluster =
            new SimulatedCluster(1, Map.of("offsets.topic.num.partitions", "1")).start();
    private final Simulation simulation = cluster.simulation();
    private final NumberedWriter writer = new NumberedWriter(cluster, Map.of());
    private final List<String> read = new ArrayList<>();
    private final List<ErrorCode> failures = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void partitionChangesHandsOnlyOnceItsRecordsAreProcessedAndCommitted(String protocol) {
        createAndWrite();
        // It takes longer than a session, so its heartbeats have to go on meanwhile.
        SimulatedMember slow = join("slow", protocol, 60_000, Map.of());
        awaitRead(2);

        SimulatedMember quick = join("quick", protocol, 0, Map.of());
        simulation.runFor(55_000);
        assertThat(quick.consumer().assignment()).isEmpty();
        assertThat(committed()).isEmpty();

        simulation.runUntil("they share", () -> share(slow) == 1 && share(quick) == 1);
        write();
        awaitRead(4);
        assertThat(read).containsExactlyInAnyOrder("orders-0@0", "orders-1@0", "orders-0@1", "orders-1@1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void memberThatWasExpelledCannotCommitAndJoinsAgain(String protocol) {
        createAndWrite();
        SimulatedMember frozen = join("frozen", protocol, 1000, Map.of("enable.auto.commit", "false"));
        awaitRead(2);
        frozen.machine().pause();

        SimulatedMember other = join("other", protocol, 0, Map.of());
        write();
        simulation.runUntil("the other has read all", 120_000, () -> read.size() == 6);
        simulation.runFor(6000);
        frozen.machine().resume();

        simulation.runUntil("they share", () -> !failures.isEmpty() && share(frozen) == 1 && share(other) == 1);
        assertThat(failures).containsOnly(ErrorCode.UNKNOWN_MEMBER_ID);
        assertThat(committed()).containsExactly(2L, 2L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void closingLeavesAtOnceAndCommitsNothingThatIsInHand(String protocol) {
        createAndWrite();
        SimulatedMember closing = join("closing", protocol, 60_000, Map.of());
        awaitRead(2);
        simulation.runUntil("it has closed", closing.close()::isDone);

        join("next", protocol, 0, Map.of());
        simulation.runUntil("the next has read the same", 1000, () -> read.size() == 4);
    }

    @Test
    void closingSaysSoIfItCouldNotCommit() {
        createAndWrite();
        SimulatedMember member = join("member", "classic", 0, Map.of());
        awaitRead(2);
        simulation.runFor(10);
        cluster.node(1).machine().kill();

        CompletableFuture<Void> closed = member.close();
        simulation.runUntil("it has closed", 2100, closed::isDone);

        assertThatThrownBy(closed::join).hasMessageContainingAll("Can't commit", "can't talk to");
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "consumer"})
    void topicThatIsCreatedLaterIsRead(String protocol) {
        SimulatedMember early = join("early", protocol, 0, Map.of());
        simulation.runUntil("it has joined", () -> early.consumer().generation().epoch() > 0);

        createAndWrite();

        simulation.runUntil("both records are read", 6000, () -> read.size() == 2);
    }

    @Test
    void staticLeaderReturnsWithoutARebalanceUnlessPartitionsWereAddedMeanwhile() {
        createAndWrite();
        Map<String, String> named = Map.of("group.instance.id", "a");
        SimulatedMember first = join("first", "classic", 0, named);
        awaitRead(2);
        first.machine().kill();

        SimulatedMember second = join("second", "classic", 0, named);
        simulation.runFor(10_000);
        assertThat(share(second)).isEqualTo(2);
        assertThat(second.consumer().generation().epoch())
                .isEqualTo(first.consumer().generation().epoch());
        second.machine().kill();

        cluster.await("the topic grows", () -> cluster.admin().growTopic("orders", 3, List.of()));
        SimulatedMember third = join("third", "classic", 0, named);
        simulation.runUntil("the new partition has an owner", 10_000, () -> share(third) == 3);
    }

    @Test
    void refusalByTheGroupFailsThePollThatIsWaiting() {
        join("hasty", "classic", 0, Map.of("session.timeout.ms", "10", "heartbeat.interval.ms", "1"));
        join("picky", "consumer", 0, Map.of("group.remote.assignor", "absent"));

        simulation.runUntil("both are told", 1000, () -> failures.size() == 2);

        assertThat(failures)
                .containsExactlyInAnyOrder(ErrorCode.INVALID_SESSION_TIMEOUT, ErrorCode.UNSUPPORTED_ASSIGNOR);
    }

    private SimulatedMember join(String host, String protocol, long workMs, Map<String, String> overrides) {
        var settings = new TreeMap<>(
                Map.of("group.id", "shipping", "group.protocol", protocol, "auto.offset.reset", "earliest"));
        settings.putAll(overrides);
        var application = new SimulatedMember.Application() {
            @Override
            public long onRecords(List<ConsumerRecord> records) {
                records.forEach(record -> read.add(record.partition() + "@" + record.offset()));
                return workMs;
            }

            @Override
            public boolean wantsToCommit() {
                return settings.containsKey("enable.auto.commit");
            }

            @Override
            public void onCommitFailed(ApiError error) {
                failures.add(error.code());
            }

            @Override
            public void onPollFailed(ApiError error) {
                failures.add(error.code());
            }
        };
        return new SimulatedMember(cluster, host, application).start(ORDERS, settings);
    }

    private void createAndWrite() {
        cluster.createTopic("orders", 2, Map.of());
        write();
    }

    private void write() {
        writer.write(FIRST, 0);
        writer.write(SECOND, 0);
        writer.awaitAnswers();
    }

    private void awaitRead(int count) {
        simulation.runUntil(count + " records are read", 120_000, () -> read.size() >= count);
    }

    private static int share(SimulatedMember member) {
        return member.consumer().assignment().size();
    }

    /** The offsets past the start, since a member may commit that before it has read anything. */
    private List<Long> committed() {
        return cluster
                .await("offsets are read", cluster.admin().groups().offsets("shipping")::fetchAll)
                .values()
                .stream()
                .map(Position::offset)
                .filter(offset -> offset > 0)
                .toList();
    }
}
