package spool.group;

import java.util.Set;
import java.util.function.BiConsumer;
import spool.coordinator.Deadline;
import spool.group.GroupValue.Profile;
import spool.protocol.PartitionId;

/** One member of a {@link ConsumerGroup}: what its three records say, and the deadlines that it must meet. */
final class ConsumerMember {
    private final String id;
    private final Context context;
    private final String groupId;
    private final Deadline session;
    private final Deadline duty; // To give up partitions, or for a classic member, to join or to sync.
    private Profile profile = Profile.DEFAULT;
    private Subscription subscription; // Null until the profile is replayed.
    private Set<PartitionId> target = Set.of();
    private Holding holding = Holding.NOTHING;

    ConsumerMember(Context context, String groupId, String id, BiConsumer<ConsumerMember, String> evict) {
        this.groupId = groupId;
        this.id = id;
        this.context = context;
        this.session = context.deadline(() -> evict.accept(this, "the session of member " + id + " timed out"));
        this.duty = context.deadline(() -> evict.accept(this, "member " + id + " did not follow a rebalance in time"));
    }

    void resume() {
        renewSession();
        if (!holding.revoking().isEmpty()) expectProgress();
    }

    void renewSession() {
        session.set(isClassic() ? profile.classic().sessionTimeoutMs() : context.sessionTimeoutMs(groupId));
    }

    void expectProgress() {
        duty.setUnlessSet(profile.rebalanceTimeoutMs());
    }

    void onProgress() {
        duty.cancel();
    }

    void cancelDeadlines() {
        session.cancel();
        duty.cancel();
    }

    String id() {
        return id;
    }

    boolean isClassic() {
        return profile.classic() != null;
    }

    Profile profile() {
        return profile;
    }

    Subscription subscription() {
        return subscription;
    }

    Set<PartitionId> target() {
        return target;
    }

    Holding holding() {
        return holding;
    }

    void replayProfile(Profile next, Subscription shared) {
        profile = next;
        subscription = shared;
    }

    void replayTarget(Set<PartitionId> next) {
        target = next;
    }

    void replayHolding(Holding next) {
        holding = next;
    }
}
