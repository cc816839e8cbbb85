package spool.group;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import spool.group.GroupValue.Profile;
import spool.protocol.ApiException;
import spool.protocol.ConsumerGroupHeartbeat.Assignment;
import spool.protocol.ConsumerGroupHeartbeat.Request;
import spool.protocol.ConsumerGroupHeartbeat.Response;
import spool.protocol.ConsumerGroupHeartbeat.TopicPartitions;
import spool.protocol.ErrorCode;
import spool.protocol.PartitionId;
import spool.protocol.Uuids;

/** The one request of the consumer protocol, by which a member joins, subscribes, learns its partitions and leaves. */
final class ConsumerHeartbeats {
    private static final int FIRST_VERSION_WITH_CLIENTS_OWN_ID = 1;
    private static final int UNCHANGED_TIMEOUT = -1;
    private static final int SHORTEST_INTERVAL_MS = 20;
    private static final int LONGEST_INTERVAL_WHILE_WAITING_MS = 250;

    /** Keeps a whole group under 2,000 heartbeats a second. */
    private static final int MEMBERS_PER_MS_OF_INTERVAL = 2;

    private final Context context;

    ConsumerHeartbeats(Context context) {
        this.context = context;
    }

    Response answer(Request request, Requester requester) {
        validate(request, requester.version());
        if (request.memberEpoch() == Holding.JOINING) return join(request, requester);
        ConsumerGroup group = context.groups().require(request.groupId()).consumer();
        if (group == null) throw Groups.notOfType(request.groupId(), "consumer");
        ConsumerMember member = group.roster().require(request.memberId(), request.instanceId());
        if (request.memberEpoch() < 0) return leave(group, member, request.memberEpoch());
        requireCurrent(member.holding(), request);
        return advance(group, member.id(), request, requester);
    }

    private Response join(Request request, Requester requester) {
        ConsumerGroup group = new Migration(context).groupToJoin(request.groupId(), request.instanceId());
        String memberId = request.memberId().isEmpty()
                ? Uuids.format(Uuids.random(context.shard().random()))
                : request.memberId();
        ConsumerMember predecessor = group.roster().withInstance(request.instanceId());
        ConsumerMember self = group.roster().get(memberId);
        if (predecessor != null && predecessor != self) {
            // A classic member does not say when it stops, so its successor has to be believed.
            if (self != null || (predecessor.holding().epoch() != Holding.AWAY && !predecessor.isClassic())) {
                throw new ApiException(
                        ErrorCode.UNRELEASED_INSTANCE_ID,
                        "The instance id '" + request.instanceId() + "' is still in use.");
            }
            group.succeed(predecessor, memberId);
        } else if (self == null) {
            group.requireRoom();
        }
        return advance(group, memberId, request, requester);
    }

    private static Response leave(ConsumerGroup group, ConsumerMember member, int epoch) {
        if (epoch == Holding.AWAY) {
            group.writeHolding(member, member.holding().keptFor(Holding.AWAY));
            member.onProgress();
            member.renewSession();
        } else {
            group.remove(member, "member " + member.id() + " left");
        }
        return Response.DEFAULT.withMemberId(member.id()).withMemberEpoch(epoch);
    }

    /** One epoch behind is what a lost answer looks like, so long as the member claims nothing that is not its own. */
    private static void requireCurrent(Holding holding, Request request) {
        if (request.memberEpoch() == holding.epoch()) return;
        Set<PartitionId> owned = ownedIn(request);
        if (request.memberEpoch() == holding.previousEpoch()
                && owned != null
                && owned.stream().allMatch(holding::holds)) {
            return;
        }
        throw new ApiException(
                ErrorCode.FENCED_MEMBER_EPOCH,
                "The member is in epoch " + holding.epoch() + ", not " + request.memberEpoch()
                        + ". It must give up its partitions and join again.");
    }

    private Response advance(ConsumerGroup group, String memberId, Request request, Requester requester) {
        ConsumerMember known = group.roster().get(memberId);
        boolean startsAfresh = request.memberEpoch() == Holding.JOINING;
        ConsumerMember member =
                group.enrol(memberId, updated(startsAfresh ? Profile.DEFAULT : known.profile(), request, requester));
        Holding before = member.holding();
        group.targets().refreshUnlessResting();
        group.reconcile(member, ownedIn(request));
        member.renewSession();

        Holding after = member.holding();
        // A client says everything again after an error, when it may also have missed an assignment.
        boolean mayHaveMissedIt =
                request.rebalanceTimeoutMs() != UNCHANGED_TIMEOUT || request.memberEpoch() != after.epoch();
        boolean isNews = after != before
                && !after.assigned().keySet().equals(before.assigned().keySet());
        Assignment assignment = mayHaveMissedIt || isNews
                ? new Assignment(Partitions.byTopic(after.assigned().keySet(), TopicPartitions::new))
                : null;
        return new Response(0, ErrorCode.NONE, null, memberId, after.epoch(), intervalMs(group, member), assignment);
    }

    /**
     * Members hear of a change only when they ask. Changes come in bursts, as when an application starts, so they ask
     * often after one, and less often the longer that the group stays quiet.
     */
    private int intervalMs(ConsumerGroup group, ConsumerMember member) {
        long intervalMs = group.targets().quietMs() / 4;
        if (!group.hasReachedTarget(member) || !group.targets().areCurrent()) {
            intervalMs = Math.min(intervalMs, LONGEST_INTERVAL_WHILE_WAITING_MS);
        }
        int shortestMs = Math.max(SHORTEST_INTERVAL_MS, group.roster().size() / MEMBERS_PER_MS_OF_INTERVAL);
        return (int) Math.min(Math.max(intervalMs, shortestMs), context.heartbeatIntervalMs(group.id()));
    }

    /** A field that a request leaves out has not changed. */
    private static Profile updated(Profile old, Request request, Requester requester) {
        return new Profile(
                request.memberEpoch() == Holding.JOINING ? request.instanceId() : old.instanceId(),
                request.rackId() != null ? request.rackId() : old.rackId(),
                requester.clientId(),
                requester.host(),
                request.subscribedTopicNames() != null
                        ? Subscription.normalised(request.subscribedTopicNames())
                        : old.topicNames(),
                request.subscribedTopicRegex() != null ? request.subscribedTopicRegex() : old.topicRegex(),
                request.serverAssignor() != null ? request.serverAssignor() : old.assignor(),
                request.rebalanceTimeoutMs() != UNCHANGED_TIMEOUT
                        ? request.rebalanceTimeoutMs()
                        : old.rebalanceTimeoutMs(),
                null);
    }

    /** Null if the member did not say. */
    private static Set<PartitionId> ownedIn(Request request) {
        if (request.topicPartitions() == null) return null;
        var owned = new HashSet<PartitionId>();
        request.topicPartitions().forEach(topic -> Partitions.addTo(owned, topic.topicId(), topic.partitions()));
        return owned;
    }

    private void validate(Request request, int version) {
        int epoch = request.memberEpoch();
        boolean mayLackId = epoch == Holding.JOINING && version < FIRST_VERSION_WITH_CLIENTS_OWN_ID;
        require(!request.groupId().isBlank(), "The group id is empty.");
        require(mayLackId || !request.memberId().isBlank(), "The member id is empty.");
        require(request.instanceId() == null || !request.instanceId().isBlank(), "The instance id is empty.");
        require(request.rackId() == null || !request.rackId().isBlank(), "The rack id is empty.");
        require(epoch >= Holding.AWAY, "The member epoch is below -2.");
        require(epoch != Holding.AWAY || request.instanceId() != null, "Only a static member can leave for a while.");
        if (epoch == Holding.JOINING) {
            require(request.rebalanceTimeoutMs() != UNCHANGED_TIMEOUT, "A join must give a rebalance timeout.");
            require(
                    request.topicPartitions() != null
                            && request.topicPartitions().isEmpty(),
                    "A join must list its partitions, as none.");
            require(
                    request.subscribedTopicNames() != null || request.subscribedTopicRegex() != null,
                    "A join must give a subscription.");
        }
        List<String> assignors = context.config().consumer().assignors();
        if (request.serverAssignor() != null && !assignors.contains(request.serverAssignor())) {
            throw new ApiException(
                    ErrorCode.UNSUPPORTED_ASSIGNOR,
                    "There is no assignor '" + request.serverAssignor() + "', only " + String.join(" and ", assignors)
                            + ".");
        }
        if (request.subscribedTopicRegex() != null) TopicRegex.compile(request.subscribedTopicRegex());
    }

    private static void require(boolean holds, String complaint) {
        if (!holds) throw new ApiException(ErrorCode.INVALID_REQUEST, complaint);
    }
}
