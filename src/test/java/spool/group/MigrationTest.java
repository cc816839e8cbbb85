package spool.group;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.protocol.ErrorCode.GROUP_ID_NOT_FOUND;
import static spool.protocol.ErrorCode.INCONSISTENT_GROUP_PROTOCOL;
import static spool.protocol.ErrorCode.NONE;
import static spool.protocol.ErrorCode.REBALANCE_IN_PROGRESS;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import spool.protocol.ErrorCode;

class MigrationTest {
    private final TestShard shard = new TestShard(Map.of());
    private final ClassicClient ann = new ClassicClient(shard);
    private final ClassicClient bob = new ClassicClient(shard);
    private final ConsumerClient cat = new ConsumerClient(shard, "cat");

    @BeforeEach
    void createTopic() {
        shard.createTopic("orders", 2);
    }

    @Test
    void aRollingRestartTakesAGroupToTheConsumerProtocolAndBack() {
        ClassicClient.settle(shard, ann, bob);
        assertThat(ann.commit(0, 7)).isEqualTo(NONE);
        assertThat(cat.heartbeat()).isEmpty();
        assertThat(type()).isEqualTo("consumer");
        shard.failOver();

        bob.leave();
        assertThat(cat.heartbeat()).containsExactly(1);
        assertThat(ann.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(ann.rejoin()).containsExactly(0);
        assertThat(ann.heartbeat()).isEqualTo(NONE);

        cat.leave(-1);
        assertThat(type()).isEqualTo("classic");
        shard.compactFully();
        shard.failOver();
        assertThat(ann.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(ann.join().get().leader()).isEqualTo(ann.id);
        assertThat(ann.joined().generationId()).isGreaterThan(cat.epoch);
        assertThat(Commits.offset(shard, "orders", 0)).isEqualTo(7);
    }

    @Test
    void aCooperativeMemberGivesUpAPartitionInTwoRounds() {
        ann.join();
        shard.pass(100);
        ann.joined();
        ann.owned = ClassicClient.partitionsIn(ann.sync(ann.gets(0, 1)).get());
        cat.heartbeat();
        assertThat(ann.rejoin()).containsExactly(0);
        assertThat(cat.heartbeat()).isEmpty();
        assertThat(ann.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
        ann.rejoin();
        assertThat(cat.heartbeat()).containsExactly(1);
    }

    @Test
    void aPartitionThatIsBetweenOwnersWhenTheGroupMovesIsNotHandedOn() {
        ann.owned = List.of(0, 1);
        ClassicClient.settle(shard, ann);
        assertThat(cat.heartbeat()).isEmpty();
        ann.rejoin();
        assertThat(cat.heartbeat()).containsExactly(1);
    }

    @Test
    void aClassicMemberJoinsAConsumerGroupAndIsCalledWhenItsPartitionIsFree() {
        cat.heartbeat();
        assertThat(ann.rejoin()).isEmpty();
        assertThat(ann.heartbeat()).isEqualTo(NONE);
        ConsumerClient.settle(cat);
        assertThat(ann.heartbeat()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(ann.rejoin()).hasSize(1);
        bob.protocolType = "connect";
        assertThat(bob.join().get().errorCode()).isEqualTo(INCONSISTENT_GROUP_PROTOCOL);
    }

    @Test
    void aStaticMemberKeepsItsPartitionsAsItChangesProtocol() {
        ClassicClient.settle(shard, ann, bob.asStatic("b"));
        cat.instanceId = "b";
        assertThat(cat.heartbeat()).containsExactly(1);
        cat.leave(-2);
        var back = new ClassicClient(shard).asStatic("b");
        back.join();
        assertThat(type()).isEqualTo("classic");
        ann.join();
        assertThat(back.joined().generationId()).isEqualTo(ann.joined().generationId());
    }

    @Test
    void aJoinThatIsWaitingWhenTheGroupMovesIsToldToTryAgain() {
        ClassicClient.settle(shard, ann);
        bob.join();
        cat.heartbeat();
        assertThat(bob.joining.get().errorCode()).isEqualTo(REBALANCE_IN_PROGRESS);
        assertThat(bob.join().get().errorCode()).isEqualTo(NONE);
    }

    @Test
    void aGroupThatCannotMoveIsLeftAsItWas() {
        ann.protocolType = "connect";
        ClassicClient.settle(shard, ann);
        assertThat(cat.tryHeartbeat()).isEqualTo(GROUP_ID_NOT_FOUND);
        assertThat(ann.heartbeat()).isEqualTo(NONE);

        var strict = new TestShard(Map.of("group.consumer.migration.policy", "disabled"));
        ClassicClient.settle(strict, new ClassicClient(strict));
        assertThat(new ConsumerClient(strict, "cat").tryHeartbeat()).isEqualTo(GROUP_ID_NOT_FOUND);
    }

    @Test
    void anEmptyGroupTakesTheProtocolOfWhoeverJoins() {
        cat.heartbeat();
        cat.leave(-1);
        ann.protocolType = "connect";
        ClassicClient.settle(shard, ann);
        assertThat(type()).isEqualTo("classic");
        ann.leave();
        assertThat(new ConsumerClient(shard, "dan").heartbeat()).hasSize(2);
    }

    @Test
    void anEmptyGroupThatChangesProtocolUsesNoEpochAgain() {
        cat.heartbeat();
        int pastEpoch = cat.epoch;
        cat.leave(-1);
        ClassicClient.settle(shard, ann);
        assertThat(ann.joined().generationId()).isGreaterThan(pastEpoch);
        ann.leave();

        cat.epoch = 0;
        cat.owned = Set.of();
        cat.heartbeat();

        assertThat(cat.epoch).isGreaterThan(ann.joined().generationId());
        assertThat(cat.commit(0, pastEpoch)).isEqualTo(ErrorCode.STALE_MEMBER_EPOCH);
    }

    private String type() {
        assertThat(shard.state().list()).hasSize(1);
        return shard.state().list().get(0).groupType();
    }
}
