package spool.group;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Consumer;
import spool.config.BrokerSettings;
import spool.coordinator.ConnectionFence;
import spool.coordinator.Reply;
import spool.coordinator.Shard;
import spool.group.GroupKey.LastMarkerKey;
import spool.group.GroupKey.PendingKey;
import spool.group.GroupValue.CommittedOffset;
import spool.group.GroupValue.LastMarker;
import spool.group.GroupValue.PendingOffset;
import spool.metadata.TopicImage;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetCommit;
import spool.record.Marker;
import spool.record.RecordBatch;
import spool.replica.Enlistment;
import spool.replica.TransactionGate;
import spool.replica.Verdict;

/**
 * A shard's part in transactions: it keeps their offsets aside, and a marker turns those into plain commits or drops
 * them, in one batch. Kafka writes transactional batches and markers to the topic instead. This way loading and
 * compaction need no special case, and a lag monitor never sees an offset that was aborted.
 */
public final class GroupTransactions {
    private final GroupContext context;
    private final Shard<GroupKey, GroupValue> shard;
    private final OffsetRequests offsets;
    private final PendingOffsets pending;
    private final TransactionGate gate = new TransactionGate();
    private final Map<Long, LastMarker> lastMarkers = new LinkedHashMap<>();
    private final Map<Long, ConnectionFence> connections = new HashMap<>();
    private long loadedMs;

    GroupTransactions(GroupContext context, OffsetRequests offsets) {
        this.context = context;
        this.shard = context.shard();
        this.offsets = offsets;
        this.pending = context.pending();
    }

    void onLoaded() {
        loadedMs = shard.nowMs();
        forgetSilentProducers();
    }

    /** For the older protocol, in which a late copy would set the next transaction's offsets back. */
    public void admitConnection(long producerId, long connectedAtMs) {
        connections
                .computeIfAbsent(producerId, id -> {
                    var fence = new ConnectionFence();
                    // Any connection from before the load may be one that the producer has given up.
                    if (isKnown(id)) fence.use(loadedMs);
                    return fence;
                })
                .admit(connectedAtMs);
    }

    private boolean isKnown(long producerId) {
        return lastMarkers.containsKey(producerId) || !pending.of(producerId).isEmpty();
    }

    public void commit(
            OffsetCommit.Request request,
            long producerId,
            int producerEpoch,
            Enlistment enlistment,
            Reply<OffsetCommit.Response> reply) {
        gate.pass(producerId, new TransactionGate.Write() {
            @Override
            public boolean opensTransaction() {
                return !isFenced() && openEpochOf(producerId).orElse(Integer.MIN_VALUE) != producerEpoch;
            }

            @Override
            public void enlist(Consumer<ErrorCode> onAnswer) {
                enlistment.request(error -> shard.execute(() -> onAnswer.accept(error)));
            }

            @Override
            public void proceed() {
                reply.attempt(() -> {
                    if (isFenced()) throw new ApiException(ErrorCode.INVALID_PRODUCER_EPOCH, null);
                    reply.send(offsets.commitPending(request, producerId, producerEpoch));
                });
            }

            @Override
            public void refuse(ErrorCode error) {
                reply.refuse(error);
            }

            private boolean isFenced() {
                return producerEpoch < lastMarkerOf(producerId).producerEpoch();
            }
        });
    }

    /**
     * Holds this turn's answers back until a record that changes nothing is committed. A coordinator that is cut off
     * may have been replaced, and its offsets would have a consumer repeat what later transactions have already done.
     */
    public void proveLeadership() {
        if (shard.image().brokers().size() > 1) shard.write(new LastMarkerKey(RecordBatch.NO_PRODUCER_ID), null);
    }

    private OptionalInt openEpochOf(long producerId) {
        return pending.of(producerId).values().stream()
                .mapToInt(PendingOffset::producerEpoch)
                .findFirst();
    }

    private LastMarker lastMarkerOf(long producerId) {
        return lastMarkers.getOrDefault(producerId, LastMarker.DEFAULT);
    }

    public void end(Verdict verdict) {
        long producerId = verdict.marker().producerId();
        LastMarker last = lastMarkerOf(producerId);
        Marker marker = verdict.markerAfter(openEpochOf(producerId).orElse(last.producerEpoch()), last.number());
        if (marker == null) return;
        new LinkedHashMap<>(pending.of(producerId)).forEach((key, offset) -> {
            if (marker.commits()) apply(key, offset);
            shard.write(key, null);
        });
        shard.write(
                new LastMarkerKey(producerId), new LastMarker(marker.producerEpoch(), marker.number(), shard.wallMs()));
        gate.onMarkerWritten(verdict);
    }

    private void apply(PendingKey key, PendingOffset offset) {
        TopicImage topic = shard.image().topic(offset.topicId());
        if (topic == null) return;
        List<PendingKey> rivals = pending.at(PendingOffsets.partitionOf(key));
        for (PendingKey earlier : rivals.subList(0, rivals.indexOf(key))) shard.write(earlier, null);
        offsets.store(
                key.groupId(),
                topic,
                key.partition(),
                new CommittedOffset(
                        offset.offset(),
                        offset.leaderEpoch(),
                        offset.metadata(),
                        shard.wallMs(),
                        TopicOffsets.NO_EXPIRY));
    }

    void replay(LastMarkerKey key, LastMarker value) {
        if (value == null) {
            lastMarkers.remove(key.producerId());
        } else {
            lastMarkers.put(key.producerId(), value);
        }
    }

    private void forgetSilentProducers() {
        long oldestWallMs = shard.wallMs() - context.config().broker().get(BrokerSettings.PRODUCER_ID_EXPIRATION_MS);
        for (long producerId : List.copyOf(lastMarkers.keySet())) {
            if (lastMarkers.get(producerId).wallMs() >= oldestWallMs
                    || !pending.of(producerId).isEmpty()) {
                continue;
            }
            shard.write(new LastMarkerKey(producerId), null);
            shard.allowSplit();
        }
        connections.keySet().removeIf(producerId -> !isKnown(producerId));
        shard.schedule(context.config().expiryIntervalMs(), this::forgetSilentProducers);
    }
}
