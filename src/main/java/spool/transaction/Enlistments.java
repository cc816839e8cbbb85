package spool.transaction;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import spool.coordinator.InternalTopic;
import spool.metadata.MetadataCache;
import spool.metadata.TopicNames;
import spool.protocol.AddPartitionsToTxn.Addition;
import spool.protocol.AddPartitionsToTxn.AdditionResult;
import spool.protocol.AddPartitionsToTxn.PartitionResult;
import spool.protocol.AddPartitionsToTxn.Request;
import spool.protocol.AddPartitionsToTxn.Response;
import spool.protocol.AddPartitionsToTxn.Topic;
import spool.protocol.AddPartitionsToTxn.TopicResult;
import spool.protocol.ByTopic;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;
import spool.replica.Enlistment;
import spool.replica.Worker;
import spool.runtime.Loop;

/**
 * The partitions' side of AddPartitionsToTxn. What one worker asks for one transaction in one turn goes in one request,
 * and so in one record.
 */
public final class Enlistments {
    private record Key(String transactionalId, Producer producer, boolean verifyOnly) {}

    private record Asker(TopicPartition partition, Consumer<ErrorCode> onAnswer) {}

    private final MetadataCache metadata;
    private final BrokerCalls<Request, Response> coordinators;
    private final List<Map<Key, List<Asker>>> unsentByWorker = new ArrayList<>();

    public Enlistments(int workerCount, MetadataCache metadata, BrokerCalls<Request, Response> coordinators) {
        this.metadata = metadata;
        this.coordinators = coordinators;
        for (int i = 0; i < workerCount; i++) unsentByWorker.add(new HashMap<>());
    }

    /** @param worker the partition's
     * @param verifyOnly for the older protocol, in which the producer should have added the partition itself */
    public Enlistment of(
            Worker worker, String transactionalId, Producer producer, TopicPartition partition, boolean verifyOnly) {
        return onAnswer -> {
            Map<Key, List<Asker>> unsent = unsentByWorker.get(worker.index());
            var key = new Key(transactionalId, producer, verifyOnly);
            List<Asker> askers = unsent.computeIfAbsent(key, any -> new ArrayList<>());
            if (askers.isEmpty()) worker.loop().defer(() -> send(key, unsent.remove(key), worker.loop()));
            askers.add(new Asker(partition, onAnswer));
        };
    }

    private void send(Key key, List<Asker> askers, Loop loop) {
        List<Topic> topics =
                ByTopic.entries(askers.stream().map(Asker::partition).toList(), Topic::new);
        var addition =
                new Addition(key.transactionalId, key.producer.id(), key.producer.epoch(), key.verifyOnly, topics);
        coordinators.call(
                InternalTopic.leaderOf(key.transactionalId, metadata.image().topic(TopicNames.TRANSACTION_STATE)),
                Request.DEFAULT.withTransactions(List.of(addition)),
                response -> loop.execute(() -> answer(askers, response.orElse(Response.DEFAULT))));
    }

    private static void answer(List<Asker> askers, Response response) {
        var errors = new HashMap<TopicPartition, ErrorCode>();
        for (AdditionResult transaction : response.resultsByTransaction()) {
            for (TopicResult topic : transaction.topicResults()) {
                for (PartitionResult result : topic.resultsByPartition()) {
                    errors.put(new TopicPartition(topic.name(), result.partitionIndex()), result.partitionErrorCode());
                }
            }
        }
        for (Asker asker : askers) {
            asker.onAnswer.accept(forWriter(errors.getOrDefault(asker.partition, ErrorCode.NOT_COORDINATOR)));
        }
    }

    /** A writer must not hear of this broker's troubles in finding the coordinator as if they were its own. */
    private static ErrorCode forWriter(ErrorCode error) {
        return switch (error) {
            case NONE, TRANSACTION_ABORTABLE, INVALID_PRODUCER_ID_MAPPING, CONCURRENT_TRANSACTIONS, INVALID_REQUEST ->
                error;
            case PRODUCER_FENCED -> ErrorCode.INVALID_PRODUCER_EPOCH;
            default -> ErrorCode.COORDINATOR_NOT_AVAILABLE;
        };
    }
}
