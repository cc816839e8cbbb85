package spool.bench;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.HeartbeatResponseData;
import org.apache.kafka.common.message.JoinGroupRequestData;
import org.apache.kafka.common.message.JoinGroupRequestData.JoinGroupRequestProtocol;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupRequestData;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupRequestData.SyncGroupRequestAssignment;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import spool.record.Buffers;

/** Joins, syncs and heartbeats with the Java consumer's default timings. As leader, it deals partitions out in runs. */
final class ClassicMember extends CrowdMember {
    private static final int SESSION_TIMEOUT_MS = 45_000;
    private static final int HEARTBEAT_INTERVAL_MS = 3000;
    private static final String ASSIGNOR = "range";

    private String memberId = "";
    private boolean isStable;

    ClassicMember(Place place) {
        super(place);
    }

    @Override
    void step() {
        if (isStable) {
            heartbeat();
        } else {
            join();
        }
    }

    private void join() {
        ByteBuffer subscription = ConsumerProtocol.serializeSubscription(
                new Subscription(List.of(place.topic().name())));
        var request = new JoinGroupRequestData()
                .setGroupId(place.group())
                .setMemberId(memberId)
                .setSessionTimeoutMs(SESSION_TIMEOUT_MS)
                .setRebalanceTimeoutMs(REBALANCE_TIMEOUT_MS)
                .setProtocolType(ConsumerProtocol.PROTOCOL_TYPE);
        request.protocols()
                .add(new JoinGroupRequestProtocol().setName(ASSIGNOR).setMetadata(Buffers.toArray(subscription)));
        send(request, 9, JoinGroupResponseData::new, joined -> {
            memberId = joined.memberId();
            if (joined.errorCode() == Errors.MEMBER_ID_REQUIRED.code()) return;
            Wire.requireSuccess(joined.errorCode());
            epoch = joined.generationId();
            sync(joined);
        });
    }

    /** Only the leader is told of any members. */
    private void sync(JoinGroupResponseData joined) {
        var request = new SyncGroupRequestData()
                .setGroupId(place.group())
                .setGenerationId(epoch)
                .setMemberId(memberId)
                .setProtocolType(ConsumerProtocol.PROTOCOL_TYPE)
                .setProtocolName(ASSIGNOR);
        int count = joined.members().size();
        List<TopicPartition> all = count == 0 ? List.of() : place.topic().partitions();
        for (int i = 0; i < count; i++) {
            var share = new Assignment(all.subList(i * all.size() / count, (i + 1) * all.size() / count));
            request.assignments()
                    .add(new SyncGroupRequestAssignment()
                            .setMemberId(joined.members().get(i).memberId())
                            .setAssignment(Buffers.toArray(ConsumerProtocol.serializeAssignment(share))));
        }
        send(request, 5, SyncGroupResponseData::new, synced -> {
            if (!staysIn(synced.errorCode())) return;
            owned = ConsumerProtocol.deserializeAssignment(ByteBuffer.wrap(synced.assignment())).partitions().stream()
                    .map(TopicPartition::partition)
                    .toList();
        });
    }

    private void heartbeat() {
        var request = new HeartbeatRequestData()
                .setGroupId(place.group())
                .setGenerationId(epoch)
                .setMemberId(memberId);
        send(request, 4, HeartbeatResponseData::new, response -> staysIn(response.errorCode()));
    }

    private boolean staysIn(short errorCode) {
        isStable = errorCode != Errors.REBALANCE_IN_PROGRESS.code();
        if (isStable) {
            Wire.requireSuccess(errorCode);
        } else {
            owned = List.of();
        }
        stepAfter(isStable ? HEARTBEAT_INTERVAL_MS : 0);
        return isStable;
    }

    @Override
    void leave() {
        var request = new LeaveGroupRequestData()
                .setGroupId(place.group())
                .setMembers(List.of(new LeaveGroupRequestData.MemberIdentity().setMemberId(memberId)));
        send(request, 5, LeaveGroupResponseData::new, left -> Wire.requireSuccess(left.errorCode()));
    }
}
