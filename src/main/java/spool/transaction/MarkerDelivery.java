package spool.transaction;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import spool.coordinator.Shard;
import spool.metadata.MetadataRecord.PartitionState;
import spool.protocol.ByTopic;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.protocol.WriteTxnMarkers.MarkerOrder;
import spool.protocol.WriteTxnMarkers.MarkerResult;
import spool.protocol.WriteTxnMarkers.PartitionResult;
import spool.protocol.WriteTxnMarkers.Request;
import spool.protocol.WriteTxnMarkers.Response;
import spool.protocol.WriteTxnMarkers.Topic;
import spool.protocol.WriteTxnMarkers.TopicResult;

/** Sends one transaction's markers to the leaders of its partitions, again and again, until each is committed. */
final class MarkerDelivery {
    private static final int FIRST_BACKOFF_MS = 5;
    private static final int LONGEST_BACKOFF_MS = 250;

    private final Shard<?, ?> shard;
    private final BrokerCalls<Request, Response> leaders;
    private final Transaction transaction;
    private final Runnable onDelivered;
    private final Set<TopicPartition> unmarked;

    MarkerDelivery(
            Shard<?, ?> shard, BrokerCalls<Request, Response> leaders, Transaction transaction, Runnable onDelivered) {
        this.shard = shard;
        this.leaders = leaders;
        this.transaction = transaction;
        this.onDelivered = onDelivered;
        this.unmarked = new LinkedHashSet<>(transaction.partitions());
    }

    void start() {
        send(transaction.partitions(), FIRST_BACKOFF_MS);
    }

    /** Each leader's share is retried by itself, so one that is down keeps no other partition's readers waiting. */
    private void send(Collection<TopicPartition> partitions, int backoffMs) {
        var byLeader = new TreeMap<Integer, List<TopicPartition>>();
        for (TopicPartition partition : partitions) {
            PartitionState state = shard.image().partition(partition);
            if (state == null) {
                unmarked.remove(partition);
            } else {
                byLeader.computeIfAbsent(state.leader(), leader -> new ArrayList<>())
                        .add(partition);
            }
        }
        if (unmarked.isEmpty()) onDelivered.run();
        byLeader.forEach((leader, share) -> leaders.call(
                leader, requestFor(share), response -> shard.execute(() -> onAnswer(share, response, backoffMs))));
    }

    private Request requestFor(List<TopicPartition> partitions) {
        return new Request(List.of(new MarkerOrder(
                transaction.producer().id(),
                transaction.producer().epoch(),
                transaction.state().hasOutcome(true),
                ByTopic.entries(partitions, Topic::new),
                transaction.endedCount(),
                transaction.source().ordinal())));
    }

    private void onAnswer(List<TopicPartition> share, Optional<Response> response, int backoffMs) {
        for (MarkerResult marker : response.orElse(Response.DEFAULT).markers()) {
            for (TopicResult topic : marker.topics()) {
                for (PartitionResult result : topic.partitions()) {
                    if (result.errorCode() == ErrorCode.NONE) {
                        unmarked.remove(new TopicPartition(topic.name(), result.partitionIndex()));
                    }
                }
            }
        }
        List<TopicPartition> failed = share.stream().filter(unmarked::contains).toList();
        if (unmarked.isEmpty()) {
            onDelivered.run();
        } else if (!failed.isEmpty()) {
            shard.schedule(backoffMs, () -> send(failed, Math.min(2 * backoffMs, LONGEST_BACKOFF_MS)));
        }
    }
}
