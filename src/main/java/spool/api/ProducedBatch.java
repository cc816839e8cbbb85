package spool.api;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;
import spool.config.TopicConfig;
import spool.log.BatchValidator;
import spool.protocol.ApiError;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.Payload;
import spool.protocol.Produce.Leader;
import spool.protocol.Produce.PartitionData;
import spool.protocol.Produce.PartitionResult;
import spool.protocol.Produce.RecordError;
import spool.protocol.Produce.Response;
import spool.protocol.TopicPartition;
import spool.record.RecordBatch;
import spool.replica.Acks;
import spool.replica.Append;
import spool.replica.LocalTopic;
import spool.replica.Replica;
import spool.replica.TopicTraffic;
import spool.replica.Worker;
import spool.transaction.Enlistments;
import spool.transaction.Producer;

/**
 * One partition's batch of a Produce. The methods are in the order in which they run: {@link #start} on the reactor,
 * and the rest on the partition's worker, where the replica calls back through {@link Append}. The batch stays in the
 * connection's buffer until it is written.
 */
final class ProducedBatch implements Append, Runnable {
    static final PartitionResult NOT_STORED = PartitionResult.DEFAULT.withBaseOffset(-1);

    private static final int FIRST_MAGIC_2_VERSION = 3;
    private static final int FIRST_STORAGE_ERROR_VERSION = 4;
    private static final int FIRST_ZSTD_VERSION = 7;
    private static final int FIRST_ABORTABLE_VERSION = 11;
    private static final int FIRST_VERSION_THAT_ADDS = 12;

    private final PendingProduce produce;
    private final Call<Response> call;
    private final Enlistments enlistments;
    private final LocalTopic topic;
    private final Replica replica; // Null if this broker has none.
    private final PartitionData data;
    private final PartitionResult[] results;
    private final int slot;
    private int recordCount;
    private int sizeBytes;

    ProducedBatch(
            PendingProduce produce,
            Enlistments enlistments,
            LocalTopic topic,
            PartitionData data,
            PartitionResult[] results,
            int slot) {
        this.produce = produce;
        this.call = produce.call();
        this.enlistments = enlistments;
        this.topic = topic;
        this.replica = topic.replica(data.index());
        this.data = data;
        this.results = results;
        this.slot = slot;
    }

    void start() {
        ErrorCode error = errorBeforeAppend();
        if (error != ErrorCode.NONE) {
            onRefused(new ApiException(error, null));
            return;
        }
        call.exchange().frame().retain();
        replica.worker().loop().execute(this);
    }

    private ErrorCode errorBeforeAppend() {
        if (call.version() < FIRST_MAGIC_2_VERSION) return ErrorCode.UNSUPPORTED_VERSION;
        if (acks() == null) return ErrorCode.INVALID_REQUIRED_ACKS;
        if (replica == null) return topic.whyMissing(data.index());
        return topic.image().isInternal() ? ErrorCode.INVALID_TOPIC_EXCEPTION : ErrorCode.NONE;
    }

    @Override
    public void run() {
        replica.worker().turns().run(call.caller(), call.throttle().timed(this::append));
    }

    private void append() {
        replica.append(this);
        releaseBuffer();
    }

    /** Deferred behind the log's write: the buffer is not held while the batch is flushed and replicated. */
    private void releaseBuffer() {
        replica.worker().loop().defer(call.exchange().frame()::release);
    }

    @Override
    public RecordBatch batch(Worker worker, TopicConfig config) {
        ByteBuffer bytes = data.records() instanceof Payload.InMemory sent ? sent.bytes() : Payload.EMPTY.toBuffer();
        boolean allowsZstd = call.version() >= FIRST_ZSTD_VERSION;
        RecordBatch batch = worker.validator()
                .validate(bytes, config, allowsZstd, worker.loop().wallMs());
        if (batch.isTransactional() && produce.request().transactionalId() == null) {
            throw new ApiException(
                    ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED,
                    "The batch is transactional, but the request has no transactional id");
        }
        recordCount = batch.recordCount();
        sizeBytes = batch.sizeBytes();
        return batch;
    }

    /** This and the next are only for a transactional batch, which may have to wait for its coordinator. */
    @Override
    public Runnable retainBuffer() {
        call.exchange().frame().retain();
        return this::releaseBuffer;
    }

    @Override
    public void enlist(RecordBatch batch, Consumer<ErrorCode> onAnswer) {
        var producer = new Producer(batch.producerId(), batch.producerEpoch());
        var partition = new TopicPartition(topic.image().name(), data.index());
        boolean verifyOnly = call.version() < FIRST_VERSION_THAT_ADDS;
        enlistments
                .of(replica.worker(), produce.request().transactionalId(), producer, partition, verifyOnly)
                .request(onAnswer);
    }

    @Override
    public void onStored(Stored stored) {
        TopicTraffic.Tally tally = topic.traffic().of(replica.worker());
        tally.bytesIn().add(sizeBytes);
        tally.recordsIn().add(recordCount);
        finish(PartitionResult.DEFAULT
                .withBaseOffset(stored.baseOffset())
                .withLogAppendTimeMs(stored.logAppendTimeMs())
                .withLogStartOffset(stored.logStartOffset()));
    }

    @Override
    public void onRefused(ApiException reason) {
        ApiError error = reason.error();
        produce.noteError(error.code());
        finish(NOT_STORED
                .withErrorCode(codeFor(error.code(), call.version()))
                .withErrorMessage(error.message())
                .withCurrentLeader(LeaderHints.helpWith(error.code()) ? leader() : Leader.DEFAULT)
                .withLogStartOffset(replica == null ? -1 : replica.view().log().startOffset())
                .withRecordErrors(
                        reason instanceof BatchValidator.BadRecordException bad
                                ? List.of(new RecordError(bad.index(), error.message()))
                                : List.of()));
    }

    private void finish(PartitionResult result) {
        results[slot] = result.withIndex(data.index());
        produce.onPartDone();
    }

    /** Many producers take a code that they do not expect here for fatal. */
    private static ErrorCode codeFor(ErrorCode error, int version) {
        return switch (error) {
            case KAFKA_STORAGE_ERROR ->
                version < FIRST_STORAGE_ERROR_VERSION ? ErrorCode.NOT_LEADER_OR_FOLLOWER : error;
            case TRANSACTION_ABORTABLE -> version < FIRST_ABORTABLE_VERSION ? ErrorCode.INVALID_TXN_STATE : error;
            case CONCURRENT_TRANSACTIONS -> version < FIRST_VERSION_THAT_ADDS ? ErrorCode.NOT_ENOUGH_REPLICAS : error;
            case COORDINATOR_NOT_AVAILABLE -> ErrorCode.NOT_ENOUGH_REPLICAS;
            default -> error;
        };
    }

    private Leader leader() {
        LeaderHints.Hint hint = produce.hints().leaderOf(topic.image().id(), data.index());
        return new Leader(hint.leaderId(), hint.leaderEpoch());
    }

    @Override
    public Acks acks() {
        return produce.acks();
    }

    @Override
    public int timeoutMs() {
        return produce.request().timeoutMs();
    }
}
