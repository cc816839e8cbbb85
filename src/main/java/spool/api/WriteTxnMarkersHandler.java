package spool.api;

import java.util.function.Consumer;
import spool.coordinator.Gathering;
import spool.group.GroupCoordinator;
import spool.metadata.TopicNames;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.protocol.WriteTxnMarkers.MarkerOrder;
import spool.protocol.WriteTxnMarkers.MarkerResult;
import spool.protocol.WriteTxnMarkers.PartitionResult;
import spool.protocol.WriteTxnMarkers.Request;
import spool.protocol.WriteTxnMarkers.Response;
import spool.protocol.WriteTxnMarkers.Topic;
import spool.protocol.WriteTxnMarkers.TopicResult;
import spool.record.Marker;
import spool.replica.LocalTopic;
import spool.replica.Replica;
import spool.replica.Replicas;
import spool.replica.Verdict;

/**
 * WriteTxnMarkers (key 27): ends a transaction in partitions that this broker leads, and answers once that is
 * committed. Coordinators send it, and so does {@code kafka-transactions.sh abort}. It is served only on the
 * inter-broker listener.
 */
final class WriteTxnMarkersHandler implements Handler<Request, Response> {
    private final Replicas replicas;
    private final GroupCoordinator groups;
    private final String peersListener;

    WriteTxnMarkersHandler(Replicas replicas, GroupCoordinator groups, String peersListener) {
        this.replicas = replicas;
        this.groups = groups;
        this.peersListener = peersListener;
    }

    @Override
    public Dispatch dispatch() {
        return Dispatch.PIPELINED;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        serve(request, call.caller().listenerName().equals(peersListener), call::reply);
    }

    /** Any thread may call this. */
    void serveBroker(Request request, Consumer<Response> onAnswer) {
        serve(request, true, onAnswer);
    }

    void serve(Request request, boolean isAllowed, Consumer<Response> onAnswer) {
        var markers = new Gathering<MarkerResult>(
                request.markers().size(), results -> onAnswer.accept(new Response(results)));
        for (MarkerOrder order : request.markers()) {
            Gathering<TopicResult> topics =
                    markers.nextPartOf(order.topics().size(), results -> new MarkerResult(order.producerId(), results));
            for (Topic topic : order.topics()) {
                Gathering<PartitionResult> partitions = topics.nextPartOf(
                        topic.partitionIndexes().size(), results -> new TopicResult(topic.name(), results));
                for (int index : topic.partitionIndexes()) {
                    Consumer<PartitionResult> part = partitions.nextPart();
                    Consumer<ErrorCode> onDone = error -> part.accept(new PartitionResult(index, error));
                    if (isAllowed) {
                        write(order, new TopicPartition(topic.name(), index), onDone);
                    } else {
                        onDone.accept(ErrorCode.CLUSTER_AUTHORIZATION_FAILED);
                    }
                }
            }
        }
    }

    private void write(MarkerOrder order, TopicPartition partition, Consumer<ErrorCode> onDone) {
        Verdict.Source[] sources = Verdict.Source.values();
        boolean isSound = order.producerId() >= 0
                && order.producerEpoch() >= 0
                && order.transactionVersion() >= 0
                && order.transactionVersion() < sources.length;
        boolean isForGroups = partition.topic().equals(TopicNames.CONSUMER_OFFSETS);
        if (!isSound) {
            onDone.accept(ErrorCode.INVALID_REQUEST);
            return;
        }
        var marker = new Marker(
                order.producerId(), order.producerEpoch(), order.transactionResult(), order.coordinatorEpoch());
        var verdict = new Verdict(marker, sources[order.transactionVersion()]);
        LocalTopic topic = replicas.topic(partition.topic());
        Replica replica = topic.replica(partition.partition());
        if (replica == null) {
            onDone.accept(topic.whyMissing(partition.partition()));
        } else if (isForGroups) {
            groups.askShard(
                    partition.partition(),
                    shard -> {
                        shard.transactions().end(verdict);
                        return ErrorCode.NONE;
                    },
                    ApiError::code,
                    onDone);
        } else if (topic.image().isInternal()) {
            onDone.accept(ErrorCode.INVALID_TOPIC_EXCEPTION);
        } else {
            replica.worker().loop().execute(() -> replica.appendMarker(verdict, onDone));
        }
    }
}
