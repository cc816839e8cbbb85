package spool.api;

import java.util.ArrayList;
import spool.group.GroupCoordinator;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.OffsetCommit;
import spool.protocol.TopicPartition;
import spool.protocol.TxnOffsetCommit.PartitionResult;
import spool.protocol.TxnOffsetCommit.Request;
import spool.protocol.TxnOffsetCommit.Response;
import spool.protocol.TxnOffsetCommit.TopicCommit;
import spool.protocol.TxnOffsetCommit.TopicResult;
import spool.replica.Enlistment;
import spool.replica.Replicas;
import spool.transaction.Enlistments;
import spool.transaction.Producer;

/**
 * TxnOffsetCommit (key 28): an OffsetCommit that takes effect if its transaction commits. From version 5 it also adds
 * the group's partition to the transaction.
 */
final class TxnOffsetCommitHandler extends GroupHandler<Request, Response> {
    private static final int FIRST_ABORTABLE_VERSION = 4;
    private static final int FIRST_VERSION_THAT_ADDS = 5;
    private static final int FIRST_VERSION_WITH_GROUP_CODES = 6;

    private final Replicas replicas;
    private final Enlistments enlistments;

    TxnOffsetCommitHandler(GroupCoordinator groups, Replicas replicas, Enlistments enlistments) {
        super(groups);
        this.replicas = replicas;
        this.enlistments = enlistments;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        OffsetCommit.Request commit = asPlainCommit(request);
        groups.submit(
                request.groupId(),
                (shard, reply) -> {
                    if (call.version() < FIRST_VERSION_THAT_ADDS) {
                        shard.transactions()
                                .admitConnection(
                                        request.producerId(), call.exchange().connectedAtMs());
                    }
                    shard.transactions()
                            .commit(
                                    commit,
                                    request.producerId(),
                                    request.producerEpoch(),
                                    enlistmentFor(request, call.version()),
                                    reply);
                },
                error -> OffsetCommitHandler.failure(commit, error.code()),
                (OffsetCommit.Response response) -> TransactionHandler.replyUnlessReplaced(
                        call, translate(response, call.version()), firstCodeIn(response)));
    }

    private static ErrorCode firstCodeIn(OffsetCommit.Response response) {
        return response.topics().stream()
                .flatMap(topic -> topic.partitions().stream())
                .map(OffsetCommit.PartitionResult::errorCode)
                .findFirst()
                .orElse(ErrorCode.NONE);
    }

    private Enlistment enlistmentFor(Request request, int version) {
        TopicPartition partition = groups.topic()
                .partitionOf(request.groupId())
                .orElseThrow(() -> new ApiException(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS, null));
        var producer = new Producer(request.producerId(), request.producerEpoch());
        return enlistments.of(
                replicas.workerOf(partition),
                request.transactionalId(),
                producer,
                partition,
                version < FIRST_VERSION_THAT_ADDS);
    }

    private static OffsetCommit.Request asPlainCommit(Request request) {
        var topics = new ArrayList<OffsetCommit.TopicCommit>();
        for (TopicCommit topic : request.topics()) {
            var partitions = topic.partitions().stream()
                    .map(partition -> OffsetCommit.PartitionCommit.DEFAULT
                            .withPartitionIndex(partition.partitionIndex())
                            .withCommittedOffset(partition.committedOffset())
                            .withCommittedLeaderEpoch(partition.committedLeaderEpoch())
                            .withCommittedMetadata(partition.committedMetadata()));
            topics.add(new OffsetCommit.TopicCommit(topic.name(), topic.topicId(), partitions.toList()));
        }
        return OffsetCommit.Request.DEFAULT
                .withGroupId(request.groupId())
                .withGenerationIdOrMemberEpoch(request.generationIdOrMemberEpoch())
                .withMemberId(request.memberId())
                .withGroupInstanceId(request.groupInstanceId())
                .withTopics(topics);
    }

    private static Response translate(OffsetCommit.Response response, int version) {
        var topics = new ArrayList<TopicResult>();
        for (OffsetCommit.TopicResult topic : response.topics()) {
            var partitions = topic.partitions().stream()
                    .map(partition ->
                            new PartitionResult(partition.partitionIndex(), codeFor(partition.errorCode(), version)));
            topics.add(new TopicResult(topic.name(), topic.topicId(), partitions.toList()));
        }
        return new Response(0, topics);
    }

    private static ErrorCode codeFor(ErrorCode error, int version) {
        return switch (error) {
            case GROUP_ID_NOT_FOUND, STALE_MEMBER_EPOCH ->
                version < FIRST_VERSION_WITH_GROUP_CODES ? ErrorCode.ILLEGAL_GENERATION : error;
            case TRANSACTION_ABORTABLE -> version < FIRST_ABORTABLE_VERSION ? ErrorCode.INVALID_TXN_STATE : error;
            case CONCURRENT_TRANSACTIONS ->
                version < FIRST_VERSION_THAT_ADDS ? ErrorCode.COORDINATOR_LOAD_IN_PROGRESS : error;
            default -> error;
        };
    }
}
