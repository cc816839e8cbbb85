package spool.api;

import java.io.UncheckedIOException;
import java.lang.System.Logger;
import java.util.List;
import java.util.Optional;
import spool.log.LogReader;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch.DivergingEpoch;
import spool.protocol.Fetch.PartitionQuery;
import spool.protocol.Fetch.PartitionResult;
import spool.protocol.Fetch.Request;
import spool.replica.LocalTopic;
import spool.replica.Replica;
import spool.replica.ReplicaView;
import spool.replica.Replicas;
import spool.replica.Worker;

/** Finds what one partition has for a consumer. The records stay in their file: the answer only says where they are. */
record PartitionFetcher(Replicas replicas, Worker worker, Logger logger) {
    static final int READ_COMMITTED = 1;

    private static final int FIRST_MAGIC_2_VERSION = 4;
    private static final int FIRST_STORAGE_ERROR_VERSION = 6;

    void read(FetchedPartition partition, Request request, int version, int maxBytes, boolean atLeastOne) {
        PartitionQuery query = partition.query();
        LocalTopic topic =
                replicas.topic(partition.key().topic(), partition.key().topicId());
        Replica replica = topic.replica(query.partition());
        ReplicaView view = replica == null ? null : replica.view();
        ErrorCode error = view == null ? topic.whyMissing(query.partition()) : errorIn(view, query);
        if (version < FIRST_MAGIC_2_VERSION) error = ErrorCode.UNSUPPORTED_VERSION;
        if (error != ErrorCode.NONE) {
            partition.failed(failure(query, error, version));
            return;
        }
        Optional<DivergingEpoch> divergence = divergence(view, query);
        if (divergence.isPresent()) {
            partition.found(replica, view, bounds(view, query).withDivergingEpoch(divergence.get()), false);
            return;
        }
        boolean onlyCommitted = request.isolationLevel() == READ_COMMITTED;
        long limitOffset = onlyCommitted ? view.lastStableOffset() : view.highWatermark();
        try {
            LogReader.Found found = worker.reader()
                    .read(
                            view.log(),
                            query.fetchOffset(),
                            limitOffset,
                            Math.min(maxBytes, query.partitionMaxBytes()),
                            atLeastOne);
            PartitionResult result = bounds(view, query)
                    .withAbortedTransactions(onlyCommitted ? List.of() : null)
                    .withRecords(found.batches());
            partition.found(replica, view, result, found.hasMore());
        } catch (UncheckedIOException e) {
            partition.failed(failure(query, StorageErrors.codeFor(e, logger), version));
        }
    }

    private static PartitionResult bounds(ReplicaView view, PartitionQuery query) {
        return PartitionResult.DEFAULT
                .withPartitionIndex(query.partition())
                .withHighWatermark(view.highWatermark())
                .withLastStableOffset(view.lastStableOffset())
                .withLogStartOffset(view.log().startOffset());
    }

    /** A reader that names the epoch of the last record it saw is told if this log has no such record there. */
    private static Optional<DivergingEpoch> divergence(ReplicaView view, PartitionQuery query) {
        return view.endOfEpoch(query.lastFetchedEpoch())
                .filter(end -> end.epoch() < query.lastFetchedEpoch() || end.offset() < query.fetchOffset())
                .map(end -> new DivergingEpoch(end.epoch(), end.offset()));
    }

    /** An offset between the high watermark and the log's end is not out of range: its record will be there soon. */
    private static ErrorCode errorIn(ReplicaView view, PartitionQuery query) {
        ErrorCode error = view.leadershipError(query.currentLeaderEpoch());
        if (error != ErrorCode.NONE) return error;
        boolean isInRange = query.fetchOffset() >= view.log().startOffset()
                && query.lastFetchedEpoch() <= view.leaderEpoch()
                && (query.fetchOffset() <= view.log().endOffset()
                        || divergence(view, query).isPresent());
        return isInRange ? ErrorCode.NONE : ErrorCode.OFFSET_OUT_OF_RANGE;
    }

    private static PartitionResult failure(PartitionQuery query, ErrorCode error, int version) {
        boolean isTooNew = error == ErrorCode.KAFKA_STORAGE_ERROR && version < FIRST_STORAGE_ERROR_VERSION;
        return PartitionResult.DEFAULT
                .withPartitionIndex(query.partition())
                .withErrorCode(isTooNew ? ErrorCode.NOT_LEADER_OR_FOLLOWER : error)
                .withHighWatermark(-1);
    }
}
