package spool.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static spool.group.Commits.commit;
import static spool.group.Commits.offset;
import static spool.protocol.ErrorCode.GROUP_ID_NOT_FOUND;
import static spool.protocol.ErrorCode.GROUP_SUBSCRIBED_TO_TOPIC;
import static spool.protocol.ErrorCode.INVALID_COMMIT_OFFSET_SIZE;
import static spool.protocol.ErrorCode.NONE;
import static spool.protocol.ErrorCode.NON_EMPTY_GROUP;
import static spool.protocol.ErrorCode.OFFSET_METADATA_TOO_LARGE;
import static spool.protocol.ErrorCode.UNKNOWN_TOPIC_ID;
import static spool.protocol.ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;

import java.time.Duration;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import spool.metadata.MetadataRecord.SettingValue;
import spool.protocol.OffsetCommit;
import spool.protocol.OffsetCommit.PartitionCommit;
import spool.protocol.OffsetDelete;
import spool.protocol.OffsetFetch;

class OffsetsTest {
    private static final long DAY_MS = Duration.ofDays(1).toMillis();

    private final TestShard shard = new TestShard(Map.of());
    private final TestShard hasty =
            new TestShard(Map.of("offsets.retention.minutes", "1", "offsets.retention.check.interval.ms", "1000"));

    @BeforeEach
    void createTopics() {
        shard.createTopic("orders", 3);
        hasty.createTopic("orders", 3);
        hasty.createTopic("refunds", 1);
    }

    @Test
    void aFullShardRefusesANewGroupAndServesTheOld() {
        OffsetCommit.Request commit = Commits.of("orders", 0, 1);
        for (int i = 0; i < Groups.MAX_GROUPS; i++) Commits.commit(shard, commit.withGroupId("group-" + i));

        assertThatThrownBy(() -> shard.state().offsets().commit(commit, 9)).hasMessageContaining("100000 groups");
        assertThat(Commits.commit(shard, commit.withGroupId("group-7"))).isEqualTo(NONE);
    }

    @Test
    void aPartitionWithNoOffsetIsListedWithNoError() {
        var none = new OffsetFetch.PartitionResult(1, -1, -1, "", NONE);
        assertThat(Commits.fetch(shard, "orders", 1)).isEqualTo(none);
        assertThat(Commits.fetch(shard, "missing", 1)).isEqualTo(none);
        assertThat(shard.state().list()).isEmpty();
    }

    @Test
    void eachPartitionIsJudgedByItselfAndMetadataComesBack() {
        var request = Commits.of(
                "orders",
                new PartitionCommit(2, 5, 3, -1, "café"),
                new PartitionCommit(1, 5, -1, -1, "x".repeat(4097)),
                new PartitionCommit(3, 5, -1, -1, null));
        assertThat(Commits.errorsIn(shard.state().offsets().commit(request, 9)))
                .containsExactly(NONE, OFFSET_METADATA_TOO_LARGE, UNKNOWN_TOPIC_OR_PARTITION);
        shard.failOver();
        assertThat(Commits.fetch(shard, "orders", 2)).isEqualTo(new OffsetFetch.PartitionResult(2, 5, 3, "café", NONE));
        assertThat(offset(shard, "orders", 1)).isEqualTo(-1);
    }

    @Test
    void aCommitThatIsRefusedWritesNothing() {
        assertThat(commit(shard, Commits.of("orders", 0, 1).withGenerationIdOrMemberEpoch(1)))
                .isEqualTo(GROUP_ID_NOT_FOUND);
        var many = Collections.nCopies(300, PartitionCommit.DEFAULT).toArray(PartitionCommit[]::new);
        assertThat(commit(shard, Commits.of("orders", many).withGroupId("g".repeat(30_000))))
                .isEqualTo(INVALID_COMMIT_OFFSET_SIZE);
        var byId = new OffsetCommit.TopicCommit("", new UUID(7, 7), List.of(PartitionCommit.DEFAULT));
        assertThat(commit(shard, Commits.of("").withTopics(List.of(byId)))).isEqualTo(UNKNOWN_TOPIC_ID);
        assertThat(shard.log()).isEmpty();
    }

    @Test
    void anOffsetRecordIsLaidOutAsLagMonitorsExpect() {
        commit(shard, Commits.of("orders", new PartitionCommit(2, 0x55, 3, -1, "m")));
        TestShard.Entry last = shard.log().get(shard.log().size() - 1);
        assertThat(last.key().array())
                .asHexString()
                .isEqualToIgnoringCase("0001" + "000167" + "00066f7264657273" + "00000002");
        assertThat(last.value().array())
                .asHexString()
                .isEqualToIgnoringCase("0003" + "0000000000000055" + "00000003" + "00016d"
                        + HexFormat.of().toHexDigits(shard.wallMs()));
    }

    @Test
    void offsetsGoWithTheirTopicEvenIfNoCoordinatorSawItGo() {
        commit(shard, Commits.of("orders", 0, 5));
        shard.deleteTopic("orders");
        shard.createTopic("orders", 1);
        assertThat(offset(shard, "orders", 0)).isEqualTo(-1);

        commit(shard, Commits.of("orders", 0, 6));
        List<TestShard.Entry> beforeDeletion = List.copyOf(shard.log());
        shard.deleteTopicUnseen("orders");
        shard.createTopic("orders", 1);
        shard.log().clear();
        shard.log().addAll(beforeDeletion);
        shard.failOver();
        assertThat(offset(shard, "orders", 0)).isEqualTo(-1);
        shard.compactFully();
        assertThat(shard.log()).isEmpty();
    }

    @Test
    void idleOffsetsLastAsLongAsTheirTopicsRecordsFromSevenDaysToNinety() {
        shard.createTopic("hour", 1, new SettingValue("retention.ms", "3600000"));
        shard.createTopic("month", 1, new SettingValue("retention.ms", Long.toString(30 * DAY_MS)));
        shard.createTopic("ever", 1, new SettingValue("retention.ms", "-1"));
        List<String> topics = List.of("hour", "month", "ever");
        topics.forEach(topic -> commit(shard, Commits.of(topic, 0, 1)));
        var lastDays = new TreeMap<String, Integer>();
        for (int day = 1; day < 100; day++) {
            for (String topic : topics) {
                if (offset(shard, topic, 0) == 1) lastDays.put(topic, day);
            }
            shard.pass(DAY_MS);
        }
        assertThat(lastDays).isEqualTo(Map.of("hour", 7, "month", 30, "ever", 90));
        assertThat(shard.state().list()).isEmpty();
    }

    @Test
    void anOldClientsOwnRetentionIsHonoured() {
        commit(hasty, Commits.of("orders", 0, 1).withRetentionTimeMs(120_000));
        hasty.failOver();
        hasty.pass(119_000);
        assertThat(offset(hasty, "orders", 0)).isEqualTo(1);
        hasty.pass(1000);
        assertThat(offset(hasty, "orders", 0)).isEqualTo(-1);
    }

    @Test
    void subscribedOffsetsNeverExpireAndTheirClockStartsWhenTheGroupEmpties() {
        commit(hasty, Commits.of("orders", 0, 1));
        commit(hasty, Commits.of("refunds", 0, 1));
        var ann = new ConsumerClient(hasty, "ann");
        for (int i = 0; i < 5; i++) {
            ann.heartbeat();
            hasty.pass(30_000);
        }
        assertThat(offset(hasty, "refunds", 0)).isEqualTo(-1);
        ann.leave(-1);
        hasty.failOver();
        hasty.pass(59_000);
        assertThat(offset(hasty, "orders", 0)).isEqualTo(1);
        hasty.pass(1000);
        hasty.compactFully();
        assertThat(hasty.log()).isEmpty();
    }

    @Test
    void nothingExpiresDuringARebalance() {
        commit(hasty, Commits.of("refunds", 0, 1));
        hasty.pass(58_000);
        var ann = new ClassicClient(hasty);
        ann.join();
        hasty.pass(5000);
        assertThat(offset(hasty, "refunds", 0)).isEqualTo(1);
        ann.joined();
        ann.sync();
        hasty.pass(1000);
        assertThat(offset(hasty, "refunds", 0)).isEqualTo(-1);
    }

    @Test
    void onlyOffsetsAndGroupsThatAreNotInUseCanBeDeleted() {
        commit(hasty, Commits.of("orders", 0, 1));
        commit(hasty, Commits.of("refunds", 0, 1));
        var ann = new ClassicClient(hasty);
        ClassicClient.settle(hasty, ann);
        var first = List.of(new OffsetDelete.PartitionQuery(0));
        var topics = Stream.of("orders", "refunds", "missing")
                .map(name -> new OffsetDelete.TopicQuery(name, first))
                .toList();
        assertThat(hasty.state()
                        .offsets()
                        .delete(new OffsetDelete.Request("g", topics))
                        .topics())
                .extracting(topic -> topic.partitions().get(0).errorCode())
                .containsExactly(GROUP_SUBSCRIBED_TO_TOPIC, NONE, UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(List.of(offset(hasty, "orders", 0), offset(hasty, "refunds", 0)))
                .containsExactly(1L, -1L);
        assertThat(Answer.errorOf(() -> hasty.state().delete("g"))).isEqualTo(NON_EMPTY_GROUP);

        ann.leave();
        hasty.state().delete("g");
        assertThat(Answer.errorOf(() -> hasty.state().delete("g"))).isEqualTo(GROUP_ID_NOT_FOUND);
        hasty.compactFully();
        assertThat(hasty.log()).isEmpty();
    }
}
