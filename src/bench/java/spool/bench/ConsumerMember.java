package spool.bench;

import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatRequestData.TopicPartitions;
import org.apache.kafka.common.message.ConsumerGroupHeartbeatResponseData;

/** Heartbeats as Kafka's Java consumer does: when the broker says, and at once to acknowledge an assignment. */
final class ConsumerMember extends CrowdMember {
    private static final int VERSION = 1;
    private static final int LEAVING_EPOCH = -1;

    private final String memberId = Uuid.randomUuid().toString();
    private boolean hasNews;

    ConsumerMember(Place place) {
        super(place);
    }

    @Override
    void step() {
        ConsumerGroupHeartbeatRequestData request = heartbeatAt(epoch);
        if (epoch == 0) {
            request.setRebalanceTimeoutMs(REBALANCE_TIMEOUT_MS)
                    .setSubscribedTopicNames(List.of(place.topic().name()))
                    .setTopicPartitions(List.of());
        } else if (hasNews) {
            request.setTopicPartitions(
                    List.of(new TopicPartitions().setTopicId(place.topic().id()).setPartitions(owned)));
        }
        send(request, VERSION, ConsumerGroupHeartbeatResponseData::new, this::onResponse);
    }

    private void onResponse(ConsumerGroupHeartbeatResponseData response) {
        Wire.requireSuccess(response.errorCode());
        epoch = response.memberEpoch();
        hasNews = response.assignment() != null;
        if (hasNews) {
            owned = response.assignment().topicPartitions().stream()
                    .flatMap(topic -> topic.partitions().stream())
                    .toList();
        }
        stepAfter(hasNews ? 0 : response.heartbeatIntervalMs());
    }

    @Override
    void leave() {
        send(
                heartbeatAt(LEAVING_EPOCH),
                VERSION,
                ConsumerGroupHeartbeatResponseData::new,
                left -> Wire.requireSuccess(left.errorCode()));
    }

    private ConsumerGroupHeartbeatRequestData heartbeatAt(int memberEpoch) {
        return new ConsumerGroupHeartbeatRequestData()
                .setGroupId(place.group())
                .setMemberId(memberId)
                .setMemberEpoch(memberEpoch);
    }
}
