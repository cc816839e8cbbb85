package spool.client;

import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import spool.protocol.ByTopic;
import spool.protocol.ConsumerGroupDescribe;
import spool.protocol.ConsumerProtocol;
import spool.protocol.DescribeGroups;
import spool.protocol.TopicPartition;

/**
 * A group of either protocol. Epochs and targets belong to the consumer protocol, and are null in a classic group.
 *
 * @param state in Kafka's words, such as {@code Stable} or {@code Empty}
 */
public record GroupDescription(
        String groupId, String state, String assignor, Integer epoch, Integer targetEpoch, List<Member> members) {
    private static final int CLASSIC_MEMBER = 0;

    /** @param instanceId null unless the member is static */
    public record Member(
            String memberId,
            String instanceId,
            String clientId,
            String host,
            boolean isClassic,
            Integer epoch,
            SortedSet<TopicPartition> assignment,
            SortedSet<TopicPartition> target) {}

    public boolean isEmpty() {
        return state.equals("Empty") || state.equals("Dead");
    }

    static GroupDescription of(DescribeGroups.DescribedGroup group) {
        boolean isOfConsumers = group.protocolType().equals(ConsumerProtocol.TYPE);
        List<Member> members = group.members().stream()
                .map(member -> new Member(
                        member.memberId(),
                        member.groupInstanceId(),
                        member.clientId(),
                        member.clientHost(),
                        true,
                        null,
                        isOfConsumers ? ByTopic.assignedIn(member.memberAssignment()) : new TreeSet<>(),
                        null))
                .toList();
        return new GroupDescription(group.groupId(), group.groupState(), group.protocolData(), null, null, members);
    }

    static GroupDescription of(ConsumerGroupDescribe.DescribedGroup group) {
        List<Member> members = group.members().stream()
                .map(member -> new Member(
                        member.memberId(),
                        member.instanceId(),
                        member.clientId(),
                        member.clientHost(),
                        member.memberType() == CLASSIC_MEMBER,
                        member.memberEpoch(),
                        partitionsOf(member.assignment()),
                        partitionsOf(member.targetAssignment())))
                .toList();
        return new GroupDescription(
                group.groupId(),
                group.groupState(),
                group.assignorName(),
                group.groupEpoch(),
                group.assignmentEpoch(),
                members);
    }

    private static SortedSet<TopicPartition> partitionsOf(ConsumerGroupDescribe.Assignment assignment) {
        return ByTopic.partitions(
                assignment.topicPartitions(),
                ConsumerGroupDescribe.TopicPartitions::topicName,
                ConsumerGroupDescribe.TopicPartitions::partitions);
    }
}
