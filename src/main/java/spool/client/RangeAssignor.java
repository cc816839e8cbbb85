package spool.client;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import spool.protocol.ByTopic;
import spool.protocol.ConsumerProtocol;
import spool.protocol.ConsumerProtocolAssignment;
import spool.protocol.ConsumerProtocolSubscription;
import spool.protocol.JoinGroup;
import spool.protocol.SyncGroup;
import spool.protocol.TopicPartition;

/** A classic leader's way to divide each topic into runs of partitions. It is the one way that every client knows. */
final class RangeAssignor {
    static final String NAME = "range";

    /** Static members come first, in an order that outlasts their member ids. */
    private static final Comparator<JoinGroup.Member> ORDER = Comparator.comparing(
                    JoinGroup.Member::groupInstanceId, Comparator.nullsLast(Comparator.<String>naturalOrder()))
            .thenComparing(JoinGroup.Member::memberId);

    private final List<String> memberIds = new ArrayList<>();
    private final Map<String, Set<String>> subscribers = new TreeMap<>();

    RangeAssignor(List<JoinGroup.Member> members) {
        for (JoinGroup.Member member : members.stream().sorted(ORDER).toList()) {
            memberIds.add(member.memberId());
            // One member's nonsense must not stop the others.
            var subscription =
                    ConsumerProtocol.subscription(member.metadata()).orElse(ConsumerProtocolSubscription.DEFAULT);
            for (String topic : subscription.topics()) {
                subscribers
                        .computeIfAbsent(topic, added -> new LinkedHashSet<>())
                        .add(member.memberId());
            }
        }
    }

    Set<String> topics() {
        return subscribers.keySet();
    }

    List<SyncGroup.Assignment> assign(Set<TopicPartition> partitions) {
        var shares = new LinkedHashMap<String, List<TopicPartition>>();
        for (String memberId : memberIds) shares.put(memberId, new ArrayList<>());
        ByTopic.numbers(partitions).forEach((topic, numbers) -> {
            int next = 0;
            int membersLeft = subscribers.get(topic).size();
            for (String memberId : subscribers.get(topic)) {
                int count = (numbers.size() - next + membersLeft - 1) / membersLeft--;
                for (int i = 0; i < count; i++) {
                    shares.get(memberId).add(new TopicPartition(topic, numbers.get(next++)));
                }
            }
        });
        return memberIds.stream()
                .map(memberId -> new SyncGroup.Assignment(memberId, encode(shares.get(memberId))))
                .toList();
    }

    private static byte[] encode(List<TopicPartition> share) {
        return ConsumerProtocol.encode(new ConsumerProtocolAssignment(
                ByTopic.entries(share, ConsumerProtocolAssignment.TopicPartitions::new), null));
    }
}
