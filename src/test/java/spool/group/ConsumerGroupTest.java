package spool.group;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.group.ConsumerClient.settle;
import static spool.protocol.ErrorCode.FENCED_INSTANCE_ID;
import static spool.protocol.ErrorCode.FENCED_MEMBER_EPOCH;
import static spool.protocol.ErrorCode.GROUP_ID_NOT_FOUND;
import static spool.protocol.ErrorCode.GROUP_MAX_SIZE_REACHED;
import static spool.protocol.ErrorCode.INVALID_REGULAR_EXPRESSION;
import static spool.protocol.ErrorCode.INVALID_REQUEST;
import static spool.protocol.ErrorCode.NONE;
import static spool.protocol.ErrorCode.STALE_MEMBER_EPOCH;
import static spool.protocol.ErrorCode.UNKNOWN_MEMBER_ID;
import static spool.protocol.ErrorCode.UNRELEASED_INSTANCE_ID;
import static spool.protocol.ErrorCode.UNSUPPORTED_ASSIGNOR;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import spool.protocol.ConsumerGroupHeartbeat.Request;

class ConsumerGroupTest {
    private static final int SESSION_MS = 45_000;

    private final TestShard shard = new TestShard(Map.of());
    private final ConsumerClient ann = new ConsumerClient(shard, "ann");
    private final ConsumerClient bob = new ConsumerClient(shard, "bob");

    @BeforeEach
    void createTopic() {
        shard.createTopic("orders", 4);
    }

    @Test
    void aPartitionMovesOnlyAfterItsOwnerHasLetGoOfIt() {
        assertThat(ann.heartbeat()).containsExactly(0, 1, 2, 3);
        assertThat(bob.heartbeat()).isEmpty();
        assertThat(ann.heartbeat()).containsExactly(0, 1);
        assertThat(ann.epoch).isLessThan(bob.epoch);
        assertThat(bob.heartbeat()).isEmpty();
        assertThat(state()).isEqualTo("Reconciling");

        ann.heartbeat();
        assertThat(ann.epoch).isEqualTo(bob.epoch);
        assertThat(bob.heartbeat()).containsExactly(2, 3);
        assertThat(state()).isEqualTo("Stable");
        assertThat(shard.logLines())
                .hasSize(2)
                .last()
                .asString()
                .endsWith("rebalances from epoch 2: member bob joined");
    }

    @Test
    void aQuietGroupWritesNothingAndHeartbeatsSlowlyButAChangingOneQuickly() {
        settle(ann);
        assertThat(ann.intervalMs).isLessThan(50);
        int written = shard.log().size();
        shard.pass(30_000);
        var brief =
                ann.send(Request.DEFAULT.withGroupId("g").withMemberId("ann").withMemberEpoch(ann.epoch));
        assertThat(brief.heartbeatIntervalMs()).isEqualTo(5000);
        assertThat(brief.assignment()).isNull();
        assertThat(shard.log()).hasSize(written);

        bob.heartbeat();
        shard.pass(10_000);
        bob.heartbeat();
        assertThat(bob.intervalMs).isEqualTo(250);
    }

    @Test
    void aLostAnswerIsForgivenButAStaleOrFutureEpochIsFenced() {
        settle(ann, bob);
        bob.leave(-1);
        ann.send(ann.request());
        int before = ann.epoch;
        assertThat(ann.heartbeat()).hasSize(4);

        int written = shard.log().size();
        assertThat(ann.send(ann.request().withMemberEpoch(before - 1)).errorCode())
                .isEqualTo(FENCED_MEMBER_EPOCH);
        assertThat(ann.send(ann.request().withMemberEpoch(ann.epoch + 1)).errorCode())
                .isEqualTo(FENCED_MEMBER_EPOCH);
        assertThat(bob.tryHeartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(shard.log()).hasSize(written);
    }

    @Test
    void malformedHeartbeatsMakeNoGroup() {
        Request join = ann.request();
        assertThat(List.of(
                        join.withGroupId(""),
                        join.withMemberId(""),
                        join.withInstanceId(""),
                        join.withMemberEpoch(-3),
                        join.withMemberEpoch(-2),
                        join.withRebalanceTimeoutMs(-1),
                        join.withTopicPartitions(null),
                        join.withSubscribedTopicNames(null)))
                .allMatch(request -> ann.send(request).errorCode() == INVALID_REQUEST);
        assertThat(ann.send(join.withServerAssignor("magic")).errorCode()).isEqualTo(UNSUPPORTED_ASSIGNOR);
        assertThat(ann.send(join.withSubscribedTopicRegex("(")).errorCode()).isEqualTo(INVALID_REGULAR_EXPRESSION);
        assertThat(ann.send(join.withMemberEpoch(1)).errorCode()).isEqualTo(GROUP_ID_NOT_FOUND);
        assertThat(shard.state().list()).isEmpty();
    }

    @Test
    void aFullGroupRefusesNewMembers() {
        var small = new TestShard(Map.of("group.consumer.max.size", "1"));
        new ConsumerClient(small, "ann").heartbeat();
        assertThat(new ConsumerClient(small, "bob").tryHeartbeat()).isEqualTo(GROUP_MAX_SIZE_REACHED);
    }

    @Test
    void aSilentMembersPartitionsMoveWhenItsSessionEndsAlsoAfterFailover() {
        settle(ann, bob);
        shard.failOver();
        shard.pass(SESSION_MS - 1);
        assertThat(ann.heartbeat()).hasSize(2);
        shard.pass(1);
        assertThat(ann.heartbeat()).hasSize(4);
    }

    @Test
    void aMemberThatHeartbeatsButKeepsWhatItMustGiveUpIsRemoved() {
        ann.heartbeat();
        bob.heartbeat();
        ann.send(ann.request());
        shard.pass(ConsumerClient.REBALANCE_MS - 1);
        assertThat(ann.send(ann.request()).errorCode()).isEqualTo(NONE);
        shard.pass(1);
        assertThat(ann.tryHeartbeat()).isEqualTo(UNKNOWN_MEMBER_ID);
        assertThat(bob.heartbeat()).hasSize(4);
    }

    @Test
    void aCommitFromAnOlderEpochCountsOnlyForPartitionsHeldSinceThen() {
        settle(ann, bob);
        int before = ann.epoch;
        bob.leave(-1);
        ann.heartbeat();
        assertThat(ann.commit(0, before)).isEqualTo(NONE);
        assertThat(ann.commit(3, before)).isEqualTo(STALE_MEMBER_EPOCH);
        assertThat(ann.commit(3, ann.epoch)).isEqualTo(NONE);
        assertThat(ann.commit(0, ann.epoch + 1)).isEqualTo(STALE_MEMBER_EPOCH);
        assertThat(bob.commit(3, before)).isEqualTo(UNKNOWN_MEMBER_ID);
        var stale = Commits.query("orders", 0).withMemberId("ann").withMemberEpoch(before);
        assertThat(Answer.errorOf(() -> shard.state().offsets().fetch(stale, false)))
                .isEqualTo(STALE_MEMBER_EPOCH);
    }

    @Test
    void aStaticMembersPartitionsWaitForItsNextProcess() {
        bob.instanceId = "b";
        settle(ann, bob);
        var next = new ConsumerClient(shard, "bob-2");
        next.instanceId = "b";
        assertThat(next.tryHeartbeat()).isEqualTo(UNRELEASED_INSTANCE_ID);

        assertThat(bob.leave(-2)).isEqualTo(NONE);
        shard.failOver();
        assertThat(ann.heartbeat()).containsExactly(0, 1);
        assertThat(next.heartbeat()).containsExactly(2, 3);
        assertThat(next.epoch).isEqualTo(bob.epoch);
        assertThat(bob.tryHeartbeat()).isEqualTo(FENCED_INSTANCE_ID);
    }

    @Test
    void topicsThatGrowOrAreMadeAgainAreReassignedEvenIfNoCoordinatorSawIt() {
        ann.heartbeat();
        shard.growTopic("orders", 5);
        assertThat(ann.heartbeat()).hasSize(5);

        shard.deleteTopic("orders");
        UUID again = shard.createTopic("orders", 5);
        shard.failOver();
        settle(ann);
        assertThat(ann.owned)
                .hasSize(5)
                .allMatch(partition -> partition.topicId().equals(again));

        int epoch = ann.epoch;
        shard.createTopic("unrelated", 1);
        shard.failOver();
        ann.heartbeat();
        assertThat(ann.epoch).isEqualTo(epoch);
    }

    @Test
    void aRegularExpressionSeesANewTopicAtTheNextHeartbeat() {
        ann.topics = List.of();
        ann.regex = "ord.*";
        assertThat(ann.heartbeat()).hasSize(4);
        shard.createTopic("ordinals", 1);
        shard.createTopic("records", 1);
        shard.pass(0);
        assertThat(ann.heartbeat()).hasSize(5);
        shard.deleteTopic("orders");
        shard.pass(0);
        assertThat(ann.heartbeat()).hasSize(1);
    }

    @Test
    void aCostlyExpressionIsMatchedOverManyTurnsAndTakesNothingAwayMeanwhile() {
        for (int i = 0; i < 20; i++) shard.createTopic("a".repeat(200) + i, 1);
        ann.topics = List.of();
        ann.regex = "(a*){500}\\d+";
        assertThat(ann.heartbeat()).isEmpty();
        shard.pass(100);
        assertThat(ann.heartbeat()).hasSize(20);
        shard.failOver();
        assertThat(ann.heartbeat()).hasSize(20);
    }

    @Test
    void theAssignorIsTheOneThatMembersAskFor() {
        ann.heartbeat();
        assertThat(shard.state().describeConsumer("g").assignorName()).isEqualTo("uniform");
        bob.assignor = "range";
        bob.heartbeat();
        assertThat(shard.state().describeConsumer("g").assignorName()).isEqualTo("range");
    }

    @Test
    void fiveHundredMembersOnFiveThousandPartitionsSettleWithinTwoSecondsOfTheLastJoin() {
        shard.growTopic("orders", 5000);
        var members = IntStream.range(0, 500)
                .mapToObj(i -> new ConsumerClient(shard, "m" + i))
                .toList();
        for (ConsumerClient member : members) {
            keepHeartbeating(member);
            shard.pass(2);
        }
        shard.pass(2000);
        assertThat(members).allMatch(member -> member.owned.size() == 10);
        assertThat(state()).isEqualTo("Stable");
        assertThat(shard.logLines()).hasSizeLessThan(30);
    }

    private void keepHeartbeating(ConsumerClient member) {
        member.heartbeat();
        shard.schedule(member.intervalMs, () -> keepHeartbeating(member));
    }

    private String state() {
        return shard.state().describeConsumer("g").groupState();
    }
}
