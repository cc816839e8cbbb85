package spool.group;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import spool.coordinator.Shard;
import spool.group.GroupKey.EpochsKey;
import spool.group.GroupKey.HoldingKey;
import spool.group.GroupKey.ProfileKey;
import spool.group.GroupKey.TargetKey;
import spool.group.GroupValue.Epochs;
import spool.group.GroupValue.Profile;
import spool.group.GroupValue.StoredHolding;
import spool.group.GroupValue.Target;
import spool.group.GroupValue.TargetTopic;
import spool.protocol.ApiException;
import spool.protocol.ConsumerProtocol;
import spool.protocol.ErrorCode;
import spool.protocol.PartitionId;

/**
 * A group under the consumer protocol. Three epochs chase each other: the group's rises with each change of members,
 * the assignment's catches up when {@link Targets} are computed, and each member's follows by the rule in {@link
 * Holding}.
 *
 * <p>The first half of this class decides, and only writes records. The second half replays them.
 */
final class ConsumerGroup implements Membership {
    private final Context context;
    private final Shard<GroupKey, GroupValue> shard;
    private final String id;
    private final Targets targets;
    private final Roster<ConsumerMember> roster = new Roster<>();
    private final Map<Subscription.Terms, Subscription> subscriptions = new LinkedHashMap<>();
    private final Map<PartitionId, ConsumerMember> holders = new HashMap<>();
    private final ProtocolSupport classicSupport = new ProtocolSupport();
    private Epochs epochs = Epochs.DEFAULT;

    ConsumerGroup(Context context, String id) {
        this.context = context;
        this.shard = context.shard();
        this.id = id;
        this.targets = new Targets(context, this);
    }

    /** Takes the place of whatever membership the id had. */
    static ConsumerGroup create(Context context, String id, int epoch) {
        Group existing = context.groups().get(id);
        if (existing != null) existing.dissolve(context);
        context.shard()
                .write(new EpochsKey(id), Epochs.DEFAULT.withGroupEpoch(epoch).withAssignmentEpoch(epoch));
        return context.groups().get(id).consumer();
    }

    void requireRoom() {
        requireRoom(context, roster.size());
    }

    static void requireRoom(Context context, int memberCount) {
        int maxSize = context.config().consumer().maxSize();
        if (memberCount >= maxSize) {
            throw new ApiException(
                    ErrorCode.GROUP_MAX_SIZE_REACHED, "A group can have at most " + maxSize + " members.");
        }
    }

    /** Adds the member if it is new, and calls for new targets if the profile could change them. */
    ConsumerMember enrol(String memberId, Profile profile) {
        ConsumerMember member = roster.get(memberId);
        Profile old = member == null ? null : member.profile();
        if (profile.equals(old)) return member;
        writeProfile(memberId, profile);
        if (old == null) {
            raiseEpoch("member " + memberId + " joined");
        } else if (!Subscription.Terms.of(old).equals(Subscription.Terms.of(profile))
                || !Objects.equals(old.assignor(), profile.assignor())) {
            raiseEpoch("member " + memberId + " changed its subscription");
        }
        return roster.get(memberId);
    }

    /** Gives a static member's place and partitions to its next process, with no rebalance. */
    void succeed(ConsumerMember old, String newId) {
        Profile profile = old.profile();
        Set<PartitionId> target = old.target();
        Holding holding = old.holding().keptFor(Holding.JOINING);
        erase(old);
        install(newId, profile, target, holding);
    }

    ConsumerMember install(String memberId, Profile profile, Set<PartitionId> target, Holding holding) {
        writeProfile(memberId, profile);
        ConsumerMember member = roster.get(memberId);
        writeTarget(member, target);
        writeHolding(member, holding);
        return member;
    }

    /** Moves a member as far toward its target as it can go now. */
    void reconcile(ConsumerMember member, Set<PartitionId> owned) {
        Holding next = member.holding()
                .toward(member.target(), epochs.assignmentEpoch(), owned, partition -> isFreeFor(member, partition));
        if (next == member.holding() || next.equals(member.holding())) return;
        writeHolding(member, next);
        member.onProgress();
        if (!next.revoking().isEmpty()) member.expectProgress();
    }

    boolean isFreeFor(ConsumerMember member, PartitionId partition) {
        return holders.getOrDefault(partition, member) == member;
    }

    /** The group may be a classic one afterwards. */
    void remove(ConsumerMember member, String reason) {
        erase(member);
        raiseEpoch(reason);
        if (isEmpty()) {
            targets.logRebalance();
        } else {
            new Migration(context).downgradeIfDue(this);
        }
    }

    private void raiseEpoch(String reason) {
        writeEpochs(epochs.withGroupEpoch(epochs.groupEpoch() + 1));
        targets.noteReason(reason);
    }

    void erase() {
        List.copyOf(members()).forEach(this::erase);
        shard.write(new EpochsKey(id), null);
    }

    private void erase(ConsumerMember member) {
        member.cancelDeadlines();
        shard.write(new HoldingKey(id, member.id()), null);
        shard.write(new TargetKey(id, member.id()), null);
        shard.write(new ProfileKey(id, member.id()), null);
    }

    void writeEpochs(Epochs next) {
        shard.write(new EpochsKey(id), next.withChangedWallMs(shard.wallMs()));
    }

    private void writeProfile(String memberId, Profile profile) {
        shard.write(new ProfileKey(id, memberId), profile);
    }

    void writeTarget(ConsumerMember member, Set<PartitionId> target) {
        shard.write(new TargetKey(id, member.id()), new Target(Partitions.byTopic(target, TargetTopic::new)));
    }

    void writeHolding(ConsumerMember member, Holding holding) {
        shard.write(new HoldingKey(id, member.id()), holding.stored());
    }

    /**
     * An epoch may rise while a commit is on its way. That is no reason to refuse one for partitions that stayed
     * (KIP-1251).
     */
    @Override
    public void admitCommit(Claim claim, List<PartitionId> partitions) {
        if (claim.epoch() < 0 && isEmpty()) return;
        ConsumerMember member = roster.require(claim.memberId(), null);
        if (!member.isClassic() && claim.version() < OffsetRequests.FIRST_COMMIT_VERSION_WITH_MEMBER_EPOCHS) {
            throw new ApiException(ErrorCode.UNSUPPORTED_VERSION, null);
        }
        Holding holding = member.holding();
        boolean isOnlyLate = claim.epoch() < holding.epoch()
                && partitions.stream().allMatch(partition -> holding.hasHeldSince(partition, claim.epoch()));
        if (!isOnlyLate) requireEpoch(member, claim.epoch());
    }

    void admitFetch(String memberId, int epoch) {
        requireEpoch(roster.require(memberId, null), epoch);
    }

    static void requireEpoch(ConsumerMember member, int epoch) {
        if (epoch == member.holding().epoch()) return;
        throw new ApiException(member.isClassic() ? ErrorCode.ILLEGAL_GENERATION : ErrorCode.STALE_MEMBER_EPOCH, null);
    }

    // Replay.

    void replay(GroupKey key, GroupValue value) {
        if (key instanceof HoldingKey holding) {
            ConsumerMember member = memberFor(holding.memberId(), value);
            if (member != null) {
                replayHolding(member, value == null ? Holding.NOTHING : Holding.of((StoredHolding) value));
            }
        } else if (key instanceof TargetKey target) {
            ConsumerMember member = memberFor(target.memberId(), value);
            if (member != null) member.replayTarget(value == null ? Set.of() : partitionsIn((Target) value));
        } else if (key instanceof ProfileKey profile) {
            ConsumerMember member = memberFor(profile.memberId(), value);
            if (member != null) replayProfile(member, (Profile) value);
        } else {
            epochs = (Epochs) value;
        }
    }

    /** After compaction, any of a member's records may be its first. A tombstone creates nobody. */
    private ConsumerMember memberFor(String memberId, GroupValue value) {
        if (value != null && roster.get(memberId) == null) {
            roster.put(memberId, null, new ConsumerMember(context, id(), memberId, this::remove));
        }
        return roster.get(memberId);
    }

    private void replayHolding(ConsumerMember member, Holding next) {
        member.holding().forEachHeld(partition -> holders.remove(partition, member));
        next.forEachHeld(partition -> holders.put(partition, member));
        member.replayHolding(next);
    }

    private void replayProfile(ConsumerMember member, Profile next) {
        Subscription old = member.subscription();
        if (member.isClassic()) classicSupport.remove(member.profile().classic().protocols());
        roster.releaseInstance(member.id(), member.profile().instanceId());
        if (next == null) {
            replayHolding(member, Holding.NOTHING);
            roster.remove(member.id(), null);
        } else {
            Subscription shared = subscriptions.computeIfAbsent(Subscription.Terms.of(next), Subscription::new);
            shared.addMember();
            member.replayProfile(next.withTopicNames(shared.terms().names()), shared);
            roster.put(member.id(), next.instanceId(), member);
            if (member.isClassic()) classicSupport.add(next.classic().protocols());
        }
        if (old != null && old.removeMember()) subscriptions.remove(old.terms());
    }

    private static Set<PartitionId> partitionsIn(Target target) {
        var partitions = new LinkedHashSet<PartitionId>();
        target.topics().forEach(topic -> Partitions.addTo(partitions, topic.topicId(), topic.partitions()));
        return partitions;
    }

    // Questions.

    @Override
    public GroupState state() {
        if (isEmpty()) return GroupState.EMPTY;
        if (epochs.groupEpoch() > epochs.assignmentEpoch()) return GroupState.ASSIGNING;
        return members().stream().allMatch(this::hasReachedTarget) ? GroupState.STABLE : GroupState.RECONCILING;
    }

    boolean hasReachedTarget(ConsumerMember member) {
        return member.holding().hasReached(member.target(), epochs.assignmentEpoch());
    }

    @Override
    public boolean isEmpty() {
        return roster.isEmpty();
    }

    @Override
    public String protocolType() {
        return ConsumerProtocol.TYPE;
    }

    @Override
    public long emptySinceWallMs() {
        return epochs.changedWallMs();
    }

    @Override
    public Optional<Set<String>> subscribedTopics() {
        var all = new HashSet<String>();
        for (Subscription subscription : subscriptions()) {
            Optional<Collection<String>> names = subscription.topicNames(context.searches());
            if (names.isEmpty()) return Optional.empty();
            all.addAll(names.get());
        }
        return Optional.of(all);
    }

    String id() {
        return id;
    }

    Epochs epochs() {
        return epochs;
    }

    Targets targets() {
        return targets;
    }

    Roster<ConsumerMember> roster() {
        return roster;
    }

    Collection<ConsumerMember> members() {
        return roster.all();
    }

    Collection<Subscription> subscriptions() {
        return subscriptions.values();
    }

    ProtocolSupport classicSupport() {
        return classicSupport;
    }
}
