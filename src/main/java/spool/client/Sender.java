package spool.client;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import spool.compress.Compression;
import spool.protocol.ApiError;
import spool.protocol.Payload;
import spool.protocol.Produce;
import spool.record.RecordBatch;
import spool.runtime.Reactor;

/**
 * Takes the batches that are ready from the accumulator, sends each leader one request for all of its partitions, and
 * decides from the answer whether a batch is done, goes again or has failed. It runs at the end of a turn, so all that
 * was sent during the turn leaves together.
 */
final class Sender {
    private record Sent(PartitionQueue queue, ProducerBatch batch) {}

    private final Reactor reactor;
    private final ProducerConfig config;
    private final MetadataCache metadata;
    private final RecordAccumulator accumulator;
    private final Identities ids;
    private final Alarm alarm;
    private final NetworkClient network;
    private final Compression compression = new Compression();
    private final Map<Integer, Integer> requestsInFlight = new HashMap<>();

    Sender(
            Reactor reactor,
            ProducerConfig config,
            MetadataCache metadata,
            RecordAccumulator accumulator,
            Identities ids,
            Alarm alarm) {
        this.reactor = reactor;
        this.config = config;
        this.metadata = metadata;
        this.accumulator = accumulator;
        this.ids = ids;
        this.alarm = alarm;
        this.network = new NetworkClient(reactor, config.client);
    }

    /** @param mayLinger false while someone waits for a flush or for memory, when a fuller batch is not worth it */
    void run(boolean mayLinger) {
        accumulator.placeWaitingRecords(alarm);
        accumulator.busyQueues().forEach(this::giveUpOnHopelessBatches);
        // A request carries one batch for each partition, so a partition with several ready needs several requests.
        Collection<PartitionRequest<Sent>> requests;
        do {
            requests = drain(mayLinger);
            requests.forEach(this::send);
        } while (!requests.isEmpty());
    }

    void close() {
        network.close();
    }

    /** A batch in flight is left to its request's own timeout, since the answer may yet be yes. */
    private void giveUpOnHopelessBatches(PartitionQueue queue) {
        for (ProducerBatch batch = queue.oldest(); batch != null && !batch.isInFlight; batch = queue.oldest()) {
            ApiError obstacle =
                    ids.lastError().isError() ? ids.lastError() : metadata.obstacle(queue.partition.topic());
            long deadlineMs = batch.createdMs + config.deliveryTimeoutMs;
            if (!obstacle.code().isRetriable()) {
                fail(queue, batch, obstacle);
            } else if (reactor.nowMs() >= deadlineMs) {
                String what = "Records for " + queue.partition + " were not acknowledged";
                ApiError cause = queue.lastError.isError() ? queue.lastError : obstacle;
                accumulator.fail(queue, batch, Errors.timeout(what, config.deliveryTimeoutMs, cause));
            } else {
                alarm.at(deadlineMs);
                return;
            }
        }
    }

    private Collection<PartitionRequest<Sent>> drain(boolean mayLinger) {
        var requests = new TreeMap<Integer, PartitionRequest<Sent>>();
        var requestBytes = new HashMap<Integer, Integer>();
        for (PartitionQueue queue : accumulator.busyQueues()) {
            Leader leader = metadata.leader(queue.partition);
            if (leader == null) continue;
            int brokerId = leader.node().id();
            if (requestsInFlight.getOrDefault(brokerId, 0) >= config.maxInFlight) continue;
            ProducerBatch batch = queue.next(brokerId);
            if (batch == null || !isDue(queue, batch, mayLinger)) continue;
            int bytesSoFar = requestBytes.getOrDefault(brokerId, 0);
            if (bytesSoFar > 0 && batch.plainBytes() > config.maxRequestBytes - bytesSoFar) continue;
            Identities.Identity identity = config.isIdempotent ? ids.currentFor(queue.partition) : null;
            if (config.isIdempotent && identity == null) continue;
            RecordBatch sealed = batch.seal(config.codec, compression);
            if (config.isIdempotent) queue.number(sealed, identity, ids.transactionalId() != null);

            queue.onSent(batch, brokerId);
            accumulator.moveToBack(queue);
            requestBytes.put(brokerId, bytesSoFar + batch.plainBytes());
            PartitionRequest.to(leader, requests).add(queue.partition, leader.topicId(), new Sent(queue, batch));
        }
        return requests.values();
    }

    private boolean isDue(PartitionQueue queue, ProducerBatch batch, boolean mayLinger) {
        boolean lingers = mayLinger && batch.attempts == 0 && !queue.isFull(batch);
        long dueMs = Math.max(queue.backoff.untilMs(), batch.createdMs + (lingers ? config.lingerMs : 0));
        if (dueMs > reactor.nowMs()) alarm.at(dueMs);
        return dueMs <= reactor.nowMs();
    }

    private void send(PartitionRequest<Sent> batches) {
        int timeoutMs = config.client.requestTimeoutMs;
        var request = new Produce.Request(
                ids.transactionalId(), config.acks, timeoutMs, batches.toWire(Sender::toWire, Produce.TopicData::new));
        Node node = batches.node();
        requestsInFlight.merge(node.id(), 1, Integer::sum);
        Consumer<ApiError> onFailure = failure -> finish(batches, failure);
        if (config.acks == 0) {
            network.sendOneWay(node, Produce.API, request, () -> finish(batches, ApiError.NONE), onFailure);
        } else {
            network.send(
                    node, ids.produceApi(), request, timeoutMs, response -> onResponse(batches, response), onFailure);
        }
    }

    private static Produce.PartitionData toWire(Sent sent) {
        return new Produce.PartitionData(
                sent.queue().partition.partition(),
                new Payload.InMemory(sent.batch().sealed().bytes()));
    }

    private void onResponse(PartitionRequest<Sent> batches, Produce.Response response) {
        response.nodeEndpoints().forEach(node -> metadata.learnBroker(node.nodeId(), node.host(), node.port()));
        for (Produce.TopicResult topic : response.responses()) {
            for (Produce.PartitionResult result : topic.partitionResponses()) {
                batches.answer(topic.name(), topic.topicId(), result.index(), sent -> onResult(sent, result));
            }
        }
        finish(batches, PartitionRequest.UNANSWERED);
    }

    private void onResult(Sent sent, Produce.PartitionResult result) {
        String message = result.recordErrors().isEmpty()
                ? result.errorMessage()
                : result.recordErrors().get(0).batchIndexErrorMessage();
        settle(sent.queue(), sent.batch(), new ApiError(result.errorCode(), message), result.baseOffset());
        Produce.Leader hint = result.currentLeader();
        if (metadata.learnLeader(sent.queue().partition, hint.leaderId(), hint.leaderEpoch())) {
            sent.queue().backoff.reset(); // It is another broker that we try next, so there is no reason to wait.
        }
    }

    /** Ends a request, with this outcome for the batches that have none of their own. */
    private void finish(PartitionRequest<Sent> batches, ApiError outcome) {
        requestsInFlight.merge(batches.node().id(), -1, Integer::sum);
        batches.finish(sent -> settle(sent.queue(), sent.batch(), outcome, RecordMetadata.NO_OFFSET));
        alarm.now();
    }

    private void settle(PartitionQueue queue, ProducerBatch batch, ApiError outcome, long baseOffset) {
        if (!batch.isInFlight) return; // A callback closed the producer while we were reading this response.
        queue.onReturned(batch, outcome);
        boolean isOldest = batch == queue.oldest();
        switch (outcome.code()) {
            case NONE, DUPLICATE_SEQUENCE_NUMBER -> {
                if (isOldest) queue.backoff.reset();
                accumulator.succeed(queue, batch, baseOffset);
            }
            case OUT_OF_ORDER_SEQUENCE_NUMBER, UNKNOWN_PRODUCER_ID -> {
                if (!isOldest) return; // An earlier batch has yet to be written, and this one will follow it.
                if (queue.renumber(ids)) {
                    queue.backoff.fail(reactor.nowMs());
                } else {
                    fail(queue, batch, outcome);
                }
            }
            case MESSAGE_TOO_LARGE, RECORD_LIST_TOO_LARGE -> {
                if (batch.recordCount() == 1) {
                    fail(queue, batch, tooLarge(outcome, batch));
                } else if (isOldest) {
                    accumulator.splitOldest(queue, compression);
                }
            }
            default -> {
                if (!outcome.code().isRetriable() || batch.attempts > config.retries) {
                    fail(queue, batch, outcome);
                } else if (isOldest) {
                    queue.backoff.fail(reactor.nowMs());
                }
                if (outcome.code().isRetriable()) metadata.requestRefresh();
            }
        }
    }

    private static ApiError tooLarge(ApiError outcome, ProducerBatch batch) {
        int size = batch.sealed().sizeBytes();
        return new ApiError(outcome.code(), "a record of " + size + " bytes is over the topic's max.message.bytes");
    }

    private void fail(PartitionQueue queue, ProducerBatch batch, ApiError error) {
        accumulator.fail(queue, batch, Errors.failure("Can't write to " + queue.partition, error));
    }
}
