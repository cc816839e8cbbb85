package spool.client;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import spool.protocol.Api;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.ListOffsets;
import spool.protocol.Message;
import spool.protocol.OffsetForLeaderEpoch;
import spool.record.RecordBatch;
import spool.runtime.Reactor;

/**
 * Asks leaders for whatever each assigned partition needs next: a position, proof that its position survived a change
 * of leader (KIP-320), or records. Each broker has one fetch at a time, which it holds until it has something to send.
 */
final class Fetcher {
    static final int CONSUMER_REPLICA_ID = -1;

    private final Reactor reactor;
    private final ConsumerConfig config;
    private final MetadataCache metadata;
    private final NetworkClient lookups;
    private final NetworkClient longPolls;
    private final Alarm alarm;
    private final Set<Integer> fetchingFrom = new HashSet<>();
    private ApiError lastError = ApiError.NONE;

    Fetcher(Reactor reactor, ConsumerConfig config, MetadataCache metadata, NetworkClient lookups, Alarm alarm) {
        this.reactor = reactor;
        this.config = config;
        this.metadata = metadata;
        this.lookups = lookups;
        this.longPolls = new NetworkClient(reactor, config.client);
        this.alarm = alarm;
    }

    void run(Collection<AssignedPartition> assignment) {
        var resets = new TreeMap<Integer, PartitionRequest<Question>>();
        var validations = new TreeMap<Integer, PartitionRequest<Question>>();
        var fetches = new TreeMap<Integer, PartitionRequest<Question>>();
        Set<Integer> busy = brokersNotToFetchFrom(assignment);
        for (AssignedPartition state : assignment) {
            Leader leader = leaderToAsk(state);
            if (leader == null) continue;
            if (state.position == AssignedPartition.UNKNOWN) {
                Question.add(state, leader, resets);
            } else if (state.lastEpoch >= 0 && state.validatedEpoch != leader.epoch()) {
                Question.add(state, leader, validations);
            } else if (!busy.contains(leader.node().id())) {
                Question.add(state, leader, fetches);
            }
        }
        resets.values().forEach(this::listOffsets);
        validations.values().forEach(this::validate);
        fetches.values().forEach(this::fetch);
    }

    /** The error that we are retrying after, if any. */
    ApiError lastError() {
        return lastError;
    }

    void close() {
        longPolls.close();
    }

    /** A fetch without a broker's busy partitions could be held for long, and they would have to wait for it. */
    private Set<Integer> brokersNotToFetchFrom(Collection<AssignedPartition> assignment) {
        var busy = new HashSet<>(fetchingFrom);
        for (AssignedPartition state : assignment) {
            Leader leader = state.hasBuffered() ? metadata.leader(state.partition) : null;
            if (leader != null) busy.add(leader.node().id());
        }
        return busy;
    }

    /** Null if there is nothing to ask for now, or nobody to ask. */
    private Leader leaderToAsk(AssignedPartition state) {
        if (state.isAsking || state.hasBuffered() || state.failure != null) return null;
        if (state.backoff.remainingMs(reactor.nowMs()) > 0) {
            alarm.at(state.backoff.untilMs());
            return null;
        }
        Leader leader = metadata.leader(state.partition);
        if (leader == null) {
            lastError = metadata.obstacle(state.partition.topic());
            if (!lastError.code().isRetriable()) fail(state, lastError);
            return null;
        }
        // In a topic that was made anew our position means nothing, and every record is new to us.
        if (state.topicId != null && !state.topicId.equals(leader.topicId())) {
            state.seek(config.reset == OffsetReset.NONE ? OffsetReset.NONE : OffsetReset.EARLIEST);
        }
        state.topicId = leader.topicId();
        if (state.position != AssignedPartition.UNKNOWN || state.reset != OffsetReset.NONE) return leader;
        fail(state, new ApiError(ErrorCode.OFFSET_OUT_OF_RANGE, "it has no position, and auto.offset.reset is none"));
        return null;
    }

    private void listOffsets(PartitionRequest<Question> asked) {
        List<ListOffsets.TopicQuery> topics = asked.toWire(
                each -> new ListOffsets.PartitionQuery(each.index(), each.leaderEpoch, each.state.reset.timestamp(), 1),
                (name, id, partitions) -> new ListOffsets.TopicQuery(name, partitions));
        var request = new ListOffsets.Request(
                CONSUMER_REPLICA_ID, config.isolationLevel, topics, config.client.requestTimeoutMs);
        lookUp(asked, ListOffsets.API, request, response -> {
            for (ListOffsets.TopicResult topic : response.topics()) {
                for (ListOffsets.PartitionResult result : topic.partitions()) {
                    asked.answer(topic.name(), null, result.partitionIndex(), question -> {
                        if (succeeded(question, ApiError.of(result.errorCode()))) {
                            question.state.seek(result.offset(), RecordBatch.NO_LEADER_EPOCH);
                        }
                    });
                }
            }
        });
    }

    private void validate(PartitionRequest<Question> asked) {
        List<OffsetForLeaderEpoch.TopicQuery> topics = asked.toWire(
                each -> new OffsetForLeaderEpoch.PartitionQuery(each.index(), each.leaderEpoch, each.state.lastEpoch),
                (name, id, partitions) -> new OffsetForLeaderEpoch.TopicQuery(name, partitions));
        lookUp(
                asked,
                OffsetForLeaderEpoch.API,
                new OffsetForLeaderEpoch.Request(CONSUMER_REPLICA_ID, topics),
                response -> {
                    for (OffsetForLeaderEpoch.TopicResult topic : response.topics()) {
                        for (OffsetForLeaderEpoch.PartitionResult result : topic.partitions()) {
                            asked.answer(
                                    topic.topic(), null, result.partition(), question -> onEpochEnd(question, result));
                        }
                    }
                });
    }

    private void onEpochEnd(Question question, OffsetForLeaderEpoch.PartitionResult end) {
        if (!succeeded(question, ApiError.of(end.errorCode()))) return;
        AssignedPartition state = question.state;
        long position = state.position;
        // A leader that can't place the epoch gives no offset. The fetch will show whether the position is in its log.
        if (end.endOffset() >= 0 && end.endOffset() < position) {
            state.seek(end.endOffset(), end.leaderEpoch());
            state.failure = new LogTruncationException(state.partition, position, end.endOffset());
        }
        state.validatedEpoch = question.leaderEpoch;
    }

    private <Q extends Message, R extends Message> void lookUp(
            PartitionRequest<Question> asked, Api<Q, R> api, Q request, Consumer<R> onResponse) {
        Consumer<R> thenFinish = onResponse.andThen(response -> finish(asked, PartitionRequest.UNANSWERED));
        lookups.send(
                asked.node(), api, request, config.client.requestTimeoutMs, thenFinish, error -> finish(asked, error));
    }

    private void fetch(PartitionRequest<Question> asked) {
        var request = Fetch.Request.DEFAULT
                .withMaxWaitMs(config.fetchMaxWaitMs)
                .withMinBytes(config.fetchMinBytes)
                .withIsolationLevel(config.isolationLevel)
                .withMaxBytes(config.fetchMaxBytes)
                .withTopics(asked.toWire(this::toFetch, Fetch.TopicQuery::new));
        fetchingFrom.add(asked.node().id());
        long timeoutMs = (long) config.client.requestTimeoutMs + config.fetchMaxWaitMs;
        longPolls.send(
                asked.node(),
                Fetch.API,
                request,
                timeoutMs,
                response -> onFetched(asked, response),
                error -> finishFetch(asked, error));
    }

    private Fetch.PartitionQuery toFetch(Question question) {
        return Fetch.PartitionQuery.DEFAULT
                .withPartition(question.index())
                .withCurrentLeaderEpoch(question.leaderEpoch)
                .withFetchOffset(question.state.position)
                .withPartitionMaxBytes(config.partitionFetchBytes);
    }

    private void onFetched(PartitionRequest<Question> asked, Fetch.Response response) {
        response.nodeEndpoints().forEach(node -> metadata.learnBroker(node.nodeId(), node.host(), node.port()));
        for (Fetch.TopicResult topic : response.responses()) {
            for (Fetch.PartitionResult result : topic.partitions()) {
                asked.answer(topic.topic(), topic.topicId(), result.partitionIndex(), each -> onRecords(each, result));
            }
        }
        finishFetch(
                asked,
                response.errorCode() == ErrorCode.NONE
                        ? PartitionRequest.UNANSWERED
                        : ApiError.of(response.errorCode()));
    }

    private void onRecords(Question question, Fetch.PartitionResult result) {
        AssignedPartition state = question.state;
        if (result.errorCode() == ErrorCode.OFFSET_OUT_OF_RANGE && config.reset != OffsetReset.NONE) {
            if (question.close()) state.seek(config.reset);
        } else if (succeeded(question, ApiError.of(result.errorCode()))) {
            state.validatedEpoch = question.leaderEpoch;
            if (result.records() != null) {
                state.buffer(
                        result.records().toBuffer(),
                        Objects.requireNonNullElse(result.abortedTransactions(), List.of()));
            }
        } else if (metadata.learnLeader(
                state.partition,
                result.currentLeader().leaderId(),
                result.currentLeader().leaderEpoch())) {
            state.backoff.reset();
        }
    }

    private void finishFetch(PartitionRequest<Question> asked, ApiError forTheRest) {
        fetchingFrom.remove(asked.node().id());
        finish(asked, forTheRest);
    }

    private void finish(PartitionRequest<Question> asked, ApiError forTheRest) {
        asked.finish(question -> succeeded(question, forTheRest));
        alarm.now();
    }

    /** Whether the answer is there to be used. If it is an error, this sees to the retry or the report. */
    private boolean succeeded(Question question, ApiError outcome) {
        if (!question.close()) return false;
        lastError = outcome;
        if (!outcome.isError()) {
            question.state.backoff.reset();
        } else if (outcome.code().isRetriable()) {
            question.state.backoff.fail(reactor.nowMs());
            metadata.requestRefresh();
        } else {
            fail(question.state, outcome);
        }
        return !outcome.isError();
    }

    private void fail(AssignedPartition state, ApiError error) {
        state.fail(error);
        state.backoff.fail(reactor.nowMs());
        metadata.requestRefresh();
        alarm.now();
    }
}
