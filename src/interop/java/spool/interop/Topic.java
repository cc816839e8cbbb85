package spool.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import spool.harness.Await;
import spool.harness.Broker;
import spool.protocol.Api;
import spool.protocol.CreateTopics;
import spool.protocol.DeleteTopics;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.ListOffsets;
import spool.protocol.Message;
import spool.protocol.Metadata;
import spool.protocol.OffsetForLeaderEpoch;
import spool.protocol.Payload;
import spool.protocol.Produce;
import spool.record.RecordBatch;

/** A topic that one test has to itself, and the plainest requests about it, for the test to vary. */
public record Topic(Broker broker, String name, UUID id) {
    public static final long LATEST = -1;
    public static final long EARLIEST = -2;

    private static final int TIMEOUT_MS = (int) Brokers.PATIENCE.toMillis();
    private static final AtomicInteger NAMES_GIVEN = new AtomicInteger();

    public static String newName() {
        return "topic-" + NAMES_GIVEN.incrementAndGet();
    }

    /** On the shared broker. Each setting is {@code name=value}. */
    public static Topic create(int partitions, String... settings) {
        return create(Brokers.shared(), newName(), partitions, settings);
    }

    public static Topic create(Broker broker, String name, int partitions, String... settings) {
        var wanted = CreateTopics.NewTopic.DEFAULT
                .withName(name)
                .withNumPartitions(partitions)
                .withReplicationFactor(1)
                .withConfigs(Arrays.stream(settings)
                        .map(setting -> setting.split("=", 2))
                        .map(pair -> new CreateTopics.Config(pair[0], pair[1]))
                        .toList());
        var result = call(broker, CreateTopics.API, CreateTopics.Request.DEFAULT.withTopics(List.of(wanted)))
                .topics()
                .get(0);
        assertThat(result.errorCode()).as(result.errorMessage()).isEqualTo(ErrorCode.NONE);
        var topic = new Topic(broker, name, result.topicId());
        for (int partition = 0; partition < partitions; partition++) topic.awaitLeader(partition);
        return topic;
    }

    /** One request at the highest version, on a connection of its own. */
    public static <Q extends Message, R extends Message> R call(Broker broker, Api<Q, R> api, Q request) {
        try (var client = new RawClient(broker)) {
            return client.call(api, request);
        }
    }

    public void awaitLeader(int partition) {
        Await.until(
                name + " has a leader",
                Brokers.PATIENCE,
                () -> offsetAt(partition, LATEST).errorCode() == ErrorCode.NONE);
    }

    public void delete() {
        var request = new DeleteTopics.Request(List.of(new DeleteTopics.Target(null, id)), List.of(), TIMEOUT_MS);
        assertThat(call(broker, DeleteTopics.API, request).responses())
                .map(DeleteTopics.TopicResult::errorCode)
                .containsExactly(ErrorCode.NONE);
        Await.until(
                name + " is gone",
                Brokers.PATIENCE,
                () -> metadata().errorCode() == ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }

    public Path directory(int partition) {
        return broker.dataDirectory().resolve(name + "-" + partition);
    }

    public Metadata.Request metadataRequest() {
        return Metadata.Request.DEFAULT
                .withTopics(List.of(Metadata.TopicQuery.DEFAULT.withName(name)))
                .withAllowAutoTopicCreation(false);
    }

    public Metadata.TopicResult metadata() {
        return call(broker, Metadata.API, metadataRequest()).topics().get(0);
    }

    public int leaderEpoch() {
        return metadata().partitions().get(0).leaderEpoch();
    }

    /** With {@code acks=all}. The bytes may be null. */
    public Produce.Request produceRequest(int partition, ByteBuffer bytes) {
        var data = new Produce.PartitionData(partition, bytes == null ? null : new Payload.InMemory(bytes));
        return new Produce.Request(null, -1, TIMEOUT_MS, List.of(new Produce.TopicData(name, id, List.of(data))));
    }

    public Produce.PartitionResult produce(int partition, RecordBatch batch) {
        return only(call(broker, Produce.API, produceRequest(partition, batch.bytes())));
    }

    /** Stores one batch, and returns its first offset. */
    public long append(int partition, RecordBatch batch) {
        Produce.PartitionResult result = produce(partition, batch);
        assertThat(result.errorCode()).as(result.errorMessage()).isEqualTo(ErrorCode.NONE);
        return result.baseOffset();
    }

    public static Fetch.PartitionQuery from(int partition, long offset) {
        return Fetch.PartitionQuery.DEFAULT
                .withPartition(partition)
                .withFetchOffset(offset)
                .withPartitionMaxBytes(Integer.MAX_VALUE);
    }

    /** With no session and no wait. */
    public Fetch.Request fetchRequest(Fetch.PartitionQuery... partitions) {
        return Fetch.Request.DEFAULT
                .withMinBytes(1)
                .withTopics(List.of(new Fetch.TopicQuery(name, id, List.of(partitions))));
    }

    public Fetch.PartitionResult fetch(Fetch.PartitionQuery partition) {
        return only(call(broker, Fetch.API, fetchRequest(partition)));
    }

    /** A partition's batches, as they are stored. */
    public List<RecordBatch> batches(int partition) {
        return Batches.in(fetch(from(partition, 0)));
    }

    public ListOffsets.Request offsetRequest(ListOffsets.PartitionQuery query) {
        var topics = List.of(new ListOffsets.TopicQuery(name, List.of(query)));
        return new ListOffsets.Request(-1, 0, topics, TIMEOUT_MS);
    }

    public static ListOffsets.PartitionQuery at(int partition, long timestamp) {
        return ListOffsets.PartitionQuery.DEFAULT.withPartitionIndex(partition).withTimestamp(timestamp);
    }

    public ListOffsets.PartitionResult offsetAt(int partition, long timestamp) {
        return only(call(broker, ListOffsets.API, offsetRequest(at(partition, timestamp))));
    }

    public long endOffset(int partition) {
        return offsetAt(partition, LATEST).offset();
    }

    public OffsetForLeaderEpoch.Request epochRequest(int currentLeaderEpoch, int leaderEpoch) {
        var query = new OffsetForLeaderEpoch.PartitionQuery(0, currentLeaderEpoch, leaderEpoch);
        return new OffsetForLeaderEpoch.Request(-1, List.of(new OffsetForLeaderEpoch.TopicQuery(name, List.of(query))));
    }

    public static Produce.PartitionResult only(Produce.Response response) {
        return only(only(response.responses()).partitionResponses());
    }

    public static Fetch.PartitionResult only(Fetch.Response response) {
        return only(only(response.responses()).partitions());
    }

    public static ListOffsets.PartitionResult only(ListOffsets.Response response) {
        return only(only(response.topics()).partitions());
    }

    public static OffsetForLeaderEpoch.PartitionResult only(OffsetForLeaderEpoch.Response response) {
        return only(only(response.topics()).partitions());
    }

    public static <T> T only(List<T> items) {
        assertThat(items).hasSize(1);
        return items.get(0);
    }
}
