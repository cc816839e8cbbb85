package spool.interop.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import spool.harness.Await;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.RawClient;
import spool.interop.Topic;
import spool.protocol.AddOffsetsToTxn;
import spool.protocol.AddPartitionsToTxn;
import spool.protocol.EndTxn;
import spool.protocol.ErrorCode;
import spool.protocol.FindCoordinator;
import spool.protocol.InitProducerId;
import spool.protocol.OffsetFetch;
import spool.protocol.Produce;
import spool.protocol.TxnOffsetCommit;
import spool.record.RecordBatch;

/** One transactional id, driven request by request. It retries only what says that the broker is not ready. */
final class RawProducer implements AutoCloseable {
    /** The last versions of each generation of the protocol. */
    enum Protocol {
        OLDER(11, 4, 4),
        NEWER(13, 5, 5);

        private final int produce;
        private final int endTxn;
        private final int offsetCommit;

        Protocol(int produce, int endTxn, int offsetCommit) {
            this.produce = produce;
            this.endTxn = endTxn;
            this.offsetCommit = offsetCommit;
        }
    }

    private static final Set<ErrorCode> NOT_READY = Set.of(
            ErrorCode.COORDINATOR_NOT_AVAILABLE,
            ErrorCode.COORDINATOR_LOAD_IN_PROGRESS,
            ErrorCode.NOT_COORDINATOR,
            ErrorCode.CONCURRENT_TRANSACTIONS,
            ErrorCode.NOT_ENOUGH_REPLICAS,
            ErrorCode.UNSTABLE_OFFSET_COMMIT);

    final String name;
    final RawClient client;
    long id = -1;
    int epoch = -1;

    private final Protocol protocol;
    private final Topic topic;
    private int sequence;

    RawProducer(Protocol protocol, Topic topic) {
        this.protocol = protocol;
        this.topic = topic;
        this.name = topic.name();
        this.client = new RawClient(topic.broker());
        for (int keyType : List.of(0, 1)) {
            insist(() -> client.call(FindCoordinator.API, 3, new FindCoordinator.Request(name, keyType, List.of()))
                    .errorCode());
        }
    }

    static ErrorCode insist(Supplier<ErrorCode> request) {
        var last = new AtomicReference<ErrorCode>();
        Await.until("the broker is ready", Brokers.PATIENCE, () -> {
            last.set(request.get());
            return !NOT_READY.contains(last.get());
        });
        return last.get();
    }

    RawProducer started() {
        assertThat(init(60_000)).isEqualTo(ErrorCode.NONE);
        return this;
    }

    ErrorCode init(int timeoutMs) {
        return insist(() -> {
            var response = client.call(InitProducerId.API, new InitProducerId.Request(name, timeoutMs, id, epoch));
            if (response.errorCode() == ErrorCode.NONE) become(response.producerId(), response.producerEpoch());
            return response.errorCode();
        });
    }

    private void become(long newId, int newEpoch) {
        id = newId;
        epoch = newEpoch;
        sequence = 0;
    }

    ErrorCode add(int version) {
        var request = new AddPartitionsToTxn.Request(
                List.of(), name, id, epoch, List.of(new AddPartitionsToTxn.Topic(topic.name(), List.of(0))));
        return insist(() -> client.call(AddPartitionsToTxn.API, version, request)
                .resultsByTopicV3AndBelow()
                .get(0)
                .resultsByPartition()
                .get(0)
                .partitionErrorCode());
    }

    /** Adds the partition first, if the protocol needs that. */
    void write(String value) {
        if (protocol == Protocol.OLDER) assertThat(add(3)).isEqualTo(ErrorCode.NONE);
        assertThat(produce(protocol.produce, value)).isEqualTo(ErrorCode.NONE);
    }

    ErrorCode produce(int version, String value) {
        Produce.Request request = produceRequest(value, sequence);
        ErrorCode error = insist(
                () -> Topic.only(client.call(Produce.API, version, request)).errorCode());
        if (error == ErrorCode.NONE) sequence++;
        return error;
    }

    Produce.Request produceRequest(String value, int baseSequence) {
        RecordBatch batch = Batches.builder(value).transactional().build();
        batch.stampProducer(id, epoch, baseSequence);
        return topic.produceRequest(0, batch.bytes()).withTransactionalId(name);
    }

    /** For the group that has this producer's name. */
    ErrorCode commitOffset(long offset) {
        if (protocol == Protocol.OLDER) {
            insist(() -> client.call(AddOffsetsToTxn.API, new AddOffsetsToTxn.Request(name, id, epoch, name))
                    .errorCode());
        }
        return commitOffset(protocol.offsetCommit, offset, -1, "");
    }

    ErrorCode commitOffset(int version, long offset, int generation, String memberId) {
        var commit = new TxnOffsetCommit.TopicCommit(
                topic.name(), topic.id(), List.of(new TxnOffsetCommit.PartitionCommit(0, offset, -1, "")));
        var request = new TxnOffsetCommit.Request(name, name, id, epoch, generation, memberId, null, List.of(commit));
        return insist(() -> client.call(TxnOffsetCommit.API, version, request)
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .errorCode());
    }

    OffsetFetch.PartitionResult fetchOffset(boolean requireStable) {
        var query = OffsetFetch.GroupQuery.DEFAULT
                .withGroupId(name)
                .withTopics(List.of(new OffsetFetch.TopicQuery(topic.name(), topic.id(), List.of(0))));
        var request = OffsetFetch.Request.DEFAULT.withGroups(List.of(query)).withRequireStable(requireStable);
        return client.call(OffsetFetch.API, request)
                .groups()
                .get(0)
                .topics()
                .get(0)
                .partitions()
                .get(0);
    }

    long stableOffset() {
        insist(() -> fetchOffset(true).errorCode());
        return fetchOffset(true).committedOffset();
    }

    ErrorCode end(boolean commits) {
        return end(protocol.endTxn, commits);
    }

    ErrorCode end(int version, boolean commits) {
        return insist(() -> {
            var response = client.call(EndTxn.API, version, new EndTxn.Request(name, id, epoch, commits));
            if (response.errorCode() == ErrorCode.NONE && response.producerId() >= 0) {
                become(response.producerId(), response.producerEpoch());
            }
            return response.errorCode();
        });
    }

    @Override
    public void close() {
        client.close();
    }
}
