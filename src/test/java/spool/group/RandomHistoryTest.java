package spool.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import spool.protocol.ConsumerGroupDescribe;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetFetch;

/** Members of both protocols come, go and lose answers, while topics change and the coordinator fails over. */
class RandomHistoryTest {
    private static final List<String> TOPICS = List.of("orders", "refunds", "returns");

    private final TestShard shard = new TestShard(Map.of());
    private final List<ConsumerClient> consumers = new ArrayList<>();
    private final List<ClassicClient> classics = new ArrayList<>();
    private RandomGenerator random;
    private int started;

    static IntStream seeds() {
        return IntStream.range(0, 40);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void liveStateEqualsReplayedAndCompactedStateAndNoPartitionHasTwoOwners(int seed) {
        random = new SplittableRandom(seed);
        TOPICS.forEach(topic -> shard.createTopic(topic, 4));
        for (int step = 0; step < 400; step++) {
            step();
            assertNoPartitionHasTwoOwners();
            if (step % 20 == 0) assertReplayAgrees();
        }
        assertEverythingIsOwnedOnceItIsQuiet();
    }

    private void step() {
        switch (random.nextInt(20)) {
            case 0, 1 -> startConsumer();
            case 2 ->
                classics.add(new ClassicClient(shard).asStatic(random.nextBoolean() ? null : "c" + random.nextInt(2)));
            case 3 -> any(consumers).ifPresent(this::stop);
            case 4 -> any(classics).filter(classics::remove).ifPresent(ClassicClient::leave);
            case 5 -> any(consumers).ifPresent(member -> member.send(member.request()));
            case 6 -> any(consumers).ifPresent(member -> member.topics = TOPICS.subList(0, random.nextInt(4)));
            case 7 -> any(consumers).ifPresent(member -> member.commit(random.nextInt(4), member.epoch));
            case 8 ->
                Commits.commit(
                        shard,
                        Commits.of(TOPICS.get(random.nextInt(3)), random.nextInt(4), started)
                                .withGroupId("other"));
            case 9 -> changeTopic(TOPICS.get(1 + random.nextInt(2)));
            case 10 -> shard.pass(random.nextInt(4000));
            case 11 -> failOver();
            case 12, 13, 14 -> any(classics).ifPresent(this::act);
            default -> any(consumers).ifPresent(this::act);
        }
    }

    private void startConsumer() {
        var member = new ConsumerClient(shard, "m" + started++);
        if (random.nextInt(4) == 0) member.instanceId = "c" + random.nextInt(3);
        if (random.nextInt(4) == 0) member.regex = "re.*";
        if (random.nextInt(4) == 0) member.assignor = "range";
        consumers.add(member);
    }

    private void stop(ConsumerClient member) {
        consumers.remove(member);
        if (random.nextInt(4) > 0) member.leave(member.instanceId == null ? -1 : -2);
    }

    private void act(ConsumerClient member) {
        if (member.tryHeartbeat() == ErrorCode.NONE) return;
        member.epoch = 0;
        member.owned = Set.of();
    }

    private void act(ClassicClient member) {
        if (member.joining != null && member.joining.isWaiting()) return;
        if (member.joining != null && member.joining.get().errorCode() == ErrorCode.NONE) {
            member.joined();
            member.joining = null;
            member.sync(member.gets(0, 1));
            return;
        }
        ErrorCode error = member.heartbeat();
        if (error == ErrorCode.UNKNOWN_MEMBER_ID || error == ErrorCode.FENCED_INSTANCE_ID) member.id = "";
        if (error != ErrorCode.NONE) member.join();
    }

    private void changeTopic(String name) {
        if (random.nextBoolean()) {
            shard.growTopic(name, shard.image().topic(name).partitions().size() + 1);
        } else {
            shard.deleteTopic(name);
            shard.createTopic(name, 4);
        }
    }

    private void failOver() {
        if (random.nextBoolean()) {
            shard.compactFully();
        } else {
            shard.compact(random::nextBoolean);
        }
        shard.failOver();
        classics.forEach(member -> member.joining = null);
    }

    /** Counts what a client believes for as long as the group counts the client as a member. */
    private void assertNoPartitionHasTwoOwners() {
        Set<String> members = describe(shard.state()).stream()
                .flatMap(group -> group.members().stream())
                .map(ConsumerGroupDescribe.Member::memberId)
                .collect(Collectors.toSet());
        assertThat(consumers.stream()
                        .filter(member -> members.contains(member.id))
                        .flatMap(member -> member.owned.stream()))
                .doesNotHaveDuplicates();
    }

    private void assertReplayAgrees() {
        assertAgrees(shard.replayOf(shard.log()));
        shard.compact(random::nextBoolean);
        assertAgrees(shard.replayOf(shard.log()));
        shard.compactFully();
        assertAgrees(shard.replayOf(shard.log()));
    }

    private void assertAgrees(GroupShard replayed) {
        assertThat(describe(replayed)).isEqualTo(describe(shard.state()));
        for (String group : List.of("g", "other")) {
            var everything = OffsetFetch.GroupQuery.DEFAULT.withGroupId(group).withTopics(null);
            assertThat(replayed.offsets().fetch(everything, true))
                    .isEqualTo(shard.state().offsets().fetch(everything, true));
        }
    }

    private void assertEverythingIsOwnedOnceItIsQuiet() {
        consumers.removeIf(member -> member.instanceId != null);
        startConsumer();
        consumers.forEach(member -> member.topics = TOPICS);
        for (int second = 0; second < 60; second++) {
            consumers.forEach(this::act);
            shard.pass(1000);
        }
        assertThat(describe(shard.state()).orElseThrow().groupState()).isEqualTo("Stable");
        assertThat(consumers.stream().flatMap(member -> member.owned.stream()))
                .doesNotHaveDuplicates()
                .hasSize(shard.image().partitionCount());
    }

    private static Optional<ConsumerGroupDescribe.DescribedGroup> describe(GroupShard state) {
        return state.list().stream()
                .filter(group -> group.groupType().equals("consumer"))
                .findAny()
                .map(group -> state.describeConsumer(group.groupId()));
    }

    private <T> Optional<T> any(List<T> items) {
        return items.isEmpty() ? Optional.empty() : Optional.of(items.get(random.nextInt(items.size())));
    }
}
