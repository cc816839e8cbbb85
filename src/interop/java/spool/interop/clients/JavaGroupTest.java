package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static spool.interop.JavaGroup.CLASSIC;
import static spool.interop.JavaGroup.CONSUMER;
import static spool.interop.JavaGroup.COOPERATIVE;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.OffsetMetadataTooLarge;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.harness.Cluster;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.JavaGroup;
import spool.interop.JavaGroup.Member;
import spool.interop.RoundWriter;

/** Kafka's Java consumer, in groups of either protocol. */
class JavaGroupTest {
    @ParameterizedTest
    @ValueSource(strings = {CLASSIC, COOPERATIVE, CONSUMER, CONSUMER + " group.remote.assignor=range"})
    void eachRecordIsReadOnceAsMembersComeAndGo(String settings) {
        var rounds = new RoundWriter(6);
        try (var group = new JavaGroup(rounds.topic())) {
            Member first = group.join(settings);
            settle(group, rounds, 6);
            group.join(settings);
            settle(group, rounds, 3, 3);
            assertThat(first.revoked()).as("partitions given up").isEqualTo(settings.equals(CLASSIC) ? 6 : 3);
            group.join(settings);
            settle(group, rounds, 2, 2, 2);
            first.leave();
            settle(group, rounds, 3, 3);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {CLASSIC, CONSUMER})
    void staticMemberReturnsToItsPartitionsAndDisturbsNobody(String settings) {
        var rounds = new RoundWriter(4);
        try (var group = new JavaGroup(rounds.topic())) {
            Member restarted = group.join(settings + " group.instance.id=a metadata.max.age.ms=100");
            settle(group, rounds, 4);
            Member other = group.join(settings + " group.instance.id=b");
            settle(group, rounds, 2, 2);
            Set<TopicPartition> before = restarted.consumer().assignment();

            restarted.leave();
            restarted = group.join(settings + " group.instance.id=a metadata.max.age.ms=100");
            settle(group, rounds, 2, 2);

            assertThat(restarted.consumer().assignment()).isEqualTo(before);
            assertThat(other.revoked()).isZero();

            // In the classic protocol only the leader looks out for these, so it must know that it still leads.
            try (Admin admin = JavaClients.admin(Brokers.forGroups())) {
                admin.createPartitions(Map.of(rounds.name(), NewPartitions.increaseTo(6)));
                group.awaitShares(3, 3);
            }
        }
    }

    @Test
    void regexSubscriptionSeesANewTopic() {
        var rounds = new RoundWriter(2);
        try (var group = new JavaGroup(rounds.topic())) {
            group.joinMatching(rounds.name() + "(\\.[a-z]+)?");
            settle(group, rounds, 2);
            Brokers.assumeSpool("Kafka may take ten seconds to look again");

            new RoundWriter(Brokers.forGroups(), rounds.name() + ".7", 5).write();
            List<String> later = new RoundWriter(Brokers.forGroups(), rounds.name() + ".later", 1).write();
            group.awaitShares(3);
            group.awaitRead(3);

            assertThat(group.read()).hasSize(3).containsAll(later);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {CLASSIC, COOPERATIVE})
    void rollingRestartsMoveALiveGroupToTheConsumerProtocolAndBack(String classic) throws Exception {
        var rounds = new RoundWriter(6);
        try (var group = new JavaGroup(rounds.topic());
                Admin admin = JavaClients.admin(Brokers.forGroups())) {
            var members = new ArrayDeque<>(List.of(group.join(classic), group.join(classic)));
            settle(group, rounds, 3, 3);
            var types = new ArrayList<GroupType>();
            for (String next : List.of(CONSUMER, CONSUMER, classic, classic)) {
                members.remove().leave();
                settle(group, rounds, 6);
                members.add(group.join(next));
                settle(group, rounds, 3, 3);
                types.add(admin.describeConsumerGroups(List.of(rounds.name()))
                        .all()
                        .get()
                        .get(rounds.name())
                        .type());
            }

            assertThat(types)
                    .containsExactly(GroupType.CONSUMER, GroupType.CONSUMER, GroupType.CONSUMER, GroupType.CLASSIC);
        }
    }

    @Test
    void membersAndTheirOffsetsOutliveAKilledBroker() {
        try (Cluster cluster = Brokers.ofItsOwn().start()) {
            var old = new RoundWriter(cluster.broker(), "old", 2);
            var current = new RoundWriter(cluster.broker(), "current", 2);
            try (var classic = new JavaGroup(old.topic());
                    var consumer = new JavaGroup(current.topic())) {
                List<Member> members = List.of(classic.join(CLASSIC), consumer.join(CONSUMER));
                settle(classic, old, 2);
                settle(consumer, current, 2);
                members.forEach(member -> member.consumer().commitSync());

                cluster.broker().kill();
                cluster.broker().start();

                for (Member member : members) {
                    assertThat(member.consumer()
                                    .committed(member.consumer().assignment())
                                    .values())
                            .map(OffsetAndMetadata::offset)
                            .containsExactly(1L, 1L);
                    member.consumer().commitSync();
                }
                settle(classic, old, 2);
                settle(consumer, current, 2);
                assertThat(members).allMatch(member -> member.revoked() == 0);
            }
        }
    }

    @Test
    void metadataComesBackAndARefusedCommitChangesNothing() {
        var rounds = new RoundWriter(2);
        var partition = new TopicPartition(rounds.name(), 0);
        var uncommitted = new TopicPartition(rounds.name(), 1);
        var kept = new OffsetAndMetadata(1, Optional.of(0), "메모");
        try (var group = new JavaGroup(rounds.topic());
                var outsider = JavaClients.consumer(Brokers.forGroups(), "group.id=" + rounds.name())) {
            var member = group.join(CLASSIC + " enable.auto.commit=false").consumer();
            group.awaitShares(2);
            member.commitSync(Map.of(partition, kept));

            assertThatThrownBy(() -> member.commitSync(Map.of(partition, new OffsetAndMetadata(2, "x".repeat(4097)))))
                    .isInstanceOf(OffsetMetadataTooLarge.class);
            assertThatThrownBy(() -> outsider.commitSync(Map.of(partition, new OffsetAndMetadata(3))))
                    .isInstanceOf(CommitFailedException.class);
            assertThat(outsider.committed(Set.of(partition, uncommitted)))
                    .containsEntry(partition, kept)
                    .containsEntry(uncommitted, null);
        }
    }

    /** Waits for these shares, and shows that reading goes on just where it had stopped. */
    private static void settle(JavaGroup group, RoundWriter rounds, Integer... shares) {
        group.awaitShares(shares);
        rounds.write();
        group.awaitRead(rounds.written().size());
        assertThat(group.read()).containsExactlyInAnyOrderElementsOf(rounds.written());
    }
}
