package spool.group;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import spool.group.GroupValue.Epochs;
import spool.metadata.TopicImage;
import spool.protocol.PartitionId;

/** Decides when a {@link ConsumerGroup} needs new targets, and has an {@link Assignor} compute them. */
final class Targets {
    /**
     * A large group is assigned no more often than this rate allows, so that members who join together share the work.
     */
    private static final int ITEMS_PER_MS = 100;

    private final Context context;
    private final ConsumerGroup group;
    private boolean mayHaveOtherTopics = true;
    private long restUntilMs = Long.MIN_VALUE;
    private long lastChangeMs = Long.MIN_VALUE / 2;
    private String firstReason; // Null if nothing has happened since the last rebalance.
    private int laterReasons;

    Targets(Context context, ConsumerGroup group) {
        this.context = context;
        this.group = group;
    }

    void onTopicsChanged(Set<String> names) {
        mayHaveOtherTopics = true;
        for (Subscription subscription : group.subscriptions()) subscription.onTopicsChanged(names);
    }

    void noteReason(String reason) {
        lastChangeMs = context.shard().nowMs();
        if (firstReason == null) {
            firstReason = reason;
        } else {
            laterReasons++;
        }
    }

    boolean areCurrent() {
        return !mayHaveOtherTopics
                && group.epochs().groupEpoch() == group.epochs().assignmentEpoch();
    }

    /** Since the members, or their targets, last changed. */
    long quietMs() {
        return context.shard().nowMs() - lastChangeMs;
    }

    void refreshUnlessResting() {
        if (context.shard().nowMs() >= restUntilMs) refresh();
    }

    /** Does nothing while a regular expression is being matched, or its topics would be taken away in the meantime. */
    void refresh() {
        if (areCurrent()) return;
        var partitionCounts = new TreeMap<UUID, Integer>();
        var topicIds = new HashMap<Subscription, Set<UUID>>();
        for (Subscription subscription : group.subscriptions()) {
            Optional<Collection<String>> names = subscription.topicNames(context.searches());
            if (names.isEmpty()) return;
            topicIds.put(subscription, resolve(names.get(), partitionCounts));
        }
        mayHaveOtherTopics = false;
        Epochs epochs = group.epochs();
        long topicsHash = hashOf(partitionCounts);
        if (areCurrent()) {
            if (topicsHash == epochs.topicsHash()) return;
            noteReason("its topics changed");
        }
        logRebalance();
        assign(Assignor.named(assignorName()), topicIds, partitionCounts);
        int epoch = Math.max(epochs.groupEpoch(), epochs.assignmentEpoch() + 1);
        group.writeEpochs(
                epochs.withGroupEpoch(epoch).withAssignmentEpoch(epoch).withTopicsHash(topicsHash));
    }

    private Set<UUID> resolve(Collection<String> names, Map<UUID, Integer> partitionCounts) {
        var ids = new LinkedHashSet<UUID>();
        for (String name : names) {
            TopicImage topic = context.shard().image().topic(name);
            if (topic == null) continue;
            ids.add(topic.id());
            partitionCounts.put(topic.id(), topic.partitions().size());
        }
        return ids;
    }

    /** Ids are random, so they need no mixing. */
    private static long hashOf(SortedMap<UUID, Integer> partitionCounts) {
        long hash = 0;
        for (Map.Entry<UUID, Integer> topic : partitionCounts.entrySet()) {
            hash += topic.getKey().getMostSignificantBits()
                    + (topic.getKey().getLeastSignificantBits() | 1) * topic.getValue();
        }
        return hash;
    }

    private void assign(
            Assignor assignor, Map<Subscription, Set<UUID>> topicIds, SortedMap<UUID, Integer> partitionCounts) {
        // Sorted, so that the result does not depend on the order in which members were loaded.
        var members = new ArrayList<>(group.members());
        members.sort(Comparator.comparing(
                member -> Objects.requireNonNullElse(member.profile().instanceId(), member.id())));
        List<Set<PartitionId>> targets = assignor.assign(
                members.stream()
                        .map(member -> new Assignor.Subscriber(topicIds.get(member.subscription()), member.target()))
                        .toList(),
                partitionCounts);
        long items = members.size();
        for (int i = 0; i < members.size(); i++) {
            if (!targets.get(i).equals(members.get(i).target())) group.writeTarget(members.get(i), targets.get(i));
            items += targets.get(i).size();
        }
        lastChangeMs = context.shard().nowMs();
        restUntilMs = lastChangeMs + items / ITEMS_PER_MS;
    }

    /** The one that most members ask for. */
    String assignorName() {
        List<String> allowed = context.config().consumer().assignors();
        Stream<String> votes = group.members().stream()
                .map(member -> member.profile().assignor())
                .filter(Objects::nonNull);
        return Votes.winner(votes.filter(allowed::contains).sorted()).orElse(allowed.get(0));
    }

    void logRebalance() {
        String reason = Objects.requireNonNullElse(firstReason, "its members changed under the last coordinator");
        String others = laterReasons == 0 ? "" : ", and " + laterReasons + " more change(s)";
        context.logRebalance(group.id(), "epoch " + group.epochs().assignmentEpoch(), reason + others);
        firstReason = null;
        laterReasons = 0;
    }
}
