package spool.client;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import spool.protocol.ApiError;
import spool.protocol.ByTopic;
import spool.protocol.ConsumerProtocol;
import spool.protocol.ConsumerProtocolSubscription;
import spool.protocol.DescribeGroups;
import spool.protocol.ErrorCode;
import spool.protocol.Heartbeat;
import spool.protocol.JoinGroup;
import spool.protocol.LeaveGroup;
import spool.protocol.SyncGroup;
import spool.protocol.TopicPartition;
import spool.runtime.Reactor;

/**
 * The classic protocol, in its eager form. Every member gives up all that it owns and joins again; one of them, the
 * leader, divides the partitions; and each learns its share by syncing. Heartbeats tell when to start over.
 */
final class ClassicMembership extends Membership {
    private enum State {
        JOINING,
        STABLE,
        /** We still heartbeat, since the application may take longer than a session to finish with its records. */
        RELEASING
    }

    private State state = State.JOINING;
    private Set<TopicPartition> owned = Set.of();
    private List<String> joinedTopics = List.of();
    /** What we divided, if we lead. The coordinator can't read subscriptions, so only we notice new partitions. */
    private Division division;

    private record Division(Set<String> topics, Set<TopicPartition> partitions) {}

    ClassicMembership(Reactor reactor, MemberConfig config, AdminCalls calls, Owner owner) {
        super(reactor, config, calls, owner);
    }

    @Override
    void step() {
        if (state == State.JOINING) {
            join();
        } else {
            heartbeat();
        }
    }

    private void join() {
        joinedTopics = topics;
        division = null;
        byte[] subscription = ConsumerProtocol.encode(ConsumerProtocolSubscription.DEFAULT.withTopics(topics));
        var range = new JoinGroup.Protocol(RangeAssignor.NAME, subscription);
        var request = JoinGroup.Request.DEFAULT
                .withGroupId(config.groupId)
                .withSessionTimeoutMs(config.sessionTimeoutMs)
                .withRebalanceTimeoutMs(config.rebalanceTimeoutMs)
                .withMemberId(generation.memberId())
                .withGroupInstanceId(config.instanceId)
                .withProtocolType(ConsumerProtocol.TYPE)
                .withProtocols(List.of(range));
        ask(JoinGroup.API, request, JoinGroup.Response::errorCode, this::onJoined);
    }

    private void onJoined(JoinGroup.Response joined) {
        if (joined.errorCode() == ErrorCode.MEMBER_ID_REQUIRED) {
            generation = new Generation(joined.memberId(), Generation.NONE.epoch());
            stepAfter(0);
        } else if (joined.errorCode() != ErrorCode.NONE) {
            onError(joined.errorCode());
        } else {
            generation = new Generation(joined.memberId(), joined.generationId());
            if (joined.leader().equals(joined.memberId())) {
                lead(joined);
            } else {
                sync(List.of());
            }
        }
    }

    private void lead(JoinGroup.Response joined) {
        var assignor = new RangeAssignor(joined.members());
        if (joined.skipAssignment()) {
            resumeLeading(assignor.topics());
            return;
        }
        lookUp(assignor.topics(), found -> {
            division = new Division(assignor.topics(), ByTopic.partitions(found));
            sync(assignor.assign(division.partitions()));
        });
    }

    /**
     * A static leader that returns to a stable group leaves the shares be (KIP-814). It asks what they are, since
     * partitions that were added while it was away are in nobody's.
     */
    private void resumeLeading(Set<String> subscribed) {
        var request = new DescribeGroups.Request(List.of(config.groupId), false);
        ask(DescribeGroups.API, request, response -> response.groups().get(0).errorCode(), response -> {
            var divided = new TreeSet<TopicPartition>();
            response.groups()
                    .get(0)
                    .members()
                    .forEach(member -> divided.addAll(ByTopic.assignedIn(member.memberAssignment())));
            division = new Division(subscribed, divided);
            sync(List.of());
        });
    }

    private void sync(List<SyncGroup.Assignment> assignments) {
        var request = new SyncGroup.Request(
                config.groupId,
                generation.epoch(),
                generation.memberId(),
                config.instanceId,
                ConsumerProtocol.TYPE,
                RangeAssignor.NAME,
                assignments);
        ask(SyncGroup.API, request, SyncGroup.Response::errorCode, this::onSynced);
    }

    private void onSynced(SyncGroup.Response synced) {
        if (synced.errorCode() != ErrorCode.NONE) {
            onError(synced.errorCode());
            return;
        }
        state = State.STABLE;
        owned = ByTopic.assignedIn(synced.assignment());
        owner.take(owned);
        stepAfter(config.heartbeatIntervalMs);
    }

    private void heartbeat() {
        if (!topics.equals(joinedTopics)) rejoin();
        var request =
                new Heartbeat.Request(config.groupId, generation.epoch(), generation.memberId(), config.instanceId);
        ask(Heartbeat.API, request, Heartbeat.Response::errorCode, response -> {
            if (response.errorCode() != ErrorCode.NONE) {
                onError(response.errorCode());
            } else if (state == State.STABLE && division != null) {
                watchTopics();
            } else {
                stepAfter(config.heartbeatIntervalMs);
            }
        });
    }

    private void watchTopics() {
        lookUp(division.topics(), found -> {
            if (!ByTopic.partitions(found).equals(division.partitions())) rejoin();
            stepAfter(config.heartbeatIntervalMs);
        });
    }

    private void onError(ErrorCode error) {
        switch (error) {
            case REBALANCE_IN_PROGRESS -> {
                rejoin();
                stepAfter(state == State.JOINING ? 0 : config.heartbeatIntervalMs);
            }
            case ILLEGAL_GENERATION -> startOverAs(new Generation(generation.memberId(), Generation.NONE.epoch()));
            case UNKNOWN_MEMBER_ID -> startOverAs(Generation.NONE);
            default -> fail(ApiError.of(error));
        }
    }

    private void rejoin() {
        if (state != State.STABLE) return;
        state = State.RELEASING;
        owner.release(owned, () -> {
            state = State.JOINING;
            stepAfter(0);
        });
    }

    private void startOverAs(Generation next) {
        generation = next;
        state = State.JOINING;
        owner.loseAll();
        stepAfter(0);
    }

    /** A static member stays, so that its partitions are waiting for it when it returns. */
    @Override
    CompletableFuture<?> leave(AdminCalls lastCalls) {
        String memberId = generation.memberId();
        if (memberId.isEmpty() || config.instanceId != null) return CompletableFuture.completedFuture(null);
        var leaver = new LeaveGroup.MemberIdentity(memberId, null, "the consumer is closing");
        var request = new LeaveGroup.Request(config.groupId, memberId, List.of(leaver));
        return lastCalls.toCoordinator(coordinator, LeaveGroup.API, request, LeaveGroup.Response::errorCode);
    }
}
