package spool.interop.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.Topic.from;
import static spool.interop.Topic.only;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import spool.harness.Cluster;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.record.RecordBatch;

class FetchTest extends SharedConnection {
    /** Longer than a connection's patience, so a fetch that waits it out fails its test. */
    private static final int FOR_EVER_MS = 300_000;

    @Test
    void everyVersionFromFourReadsFromTheBatchThatHoldsTheOffset() {
        Topic topic = Topic.create(1);
        topic.append(0, Batches.of("a"));
        topic.append(0, Batches.of("b", "c"));
        topic.append(0, Batches.of("d"));

        for (int version : versionsFrom(4, Fetch.API)) {
            var result = only(client.call(Fetch.API, version, topic.fetchRequest(from(0, 2))));

            assertThat(Batches.values(result)).containsExactly("b", "c", "d");
            assertThat(result.highWatermark()).isEqualTo(4);
            assertThat(result.lastStableOffset()).isEqualTo(4);
            assertThat(result.preferredReadReplica()).isEqualTo(-1);
            if (version >= 5) assertThat(result.logStartOffset()).isZero();
        }
    }

    @Test
    void caughtUpFetchWaitsItsTimeAndGetsItsOwnOffsetAsHighWatermark() {
        Topic topic = Topic.create(1);
        topic.append(0, Batches.of("a", "b"));
        long startNanos = System.nanoTime();

        var result = only(client.call(Fetch.API, topic.fetchRequest(from(0, 2)).withMaxWaitMs(300)));

        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isGreaterThan(Duration.ofMillis(250));
        assertThat(result.errorCode()).isEqualTo(ErrorCode.NONE);
        assertThat(result.highWatermark()).isEqualTo(2);
        assertThat(result.records().sizeBytes()).isZero();
    }

    @Test
    void parkedFetchIsAnsweredOnceItsPartitionsTogetherHoldMinBytes() {
        Topic topic = Topic.create(2);
        var request = topic.fetchRequest(from(0, 0), from(1, 0)).withMaxWaitMs(FOR_EVER_MS);
        var reply = client.send(Fetch.API, 13, request.withMinBytes(1500));

        topic.append(0, Batches.of("x".repeat(1000)));
        topic.append(1, Batches.of("y".repeat(1000)));

        assertThat(batchCounts(reply.get())).containsExactly(1, 1);
    }

    @Test
    void fetchOfZeroMinBytesDoesNotWait() {
        var request = Topic.create(1).fetchRequest(from(0, 0)).withMaxWaitMs(FOR_EVER_MS);

        assertThat(batchCounts(client.call(Fetch.API, request.withMinBytes(0)))).containsExactly(0);
    }

    @Test
    void parkedFetchHearsThatItsTopicWasDeleted() {
        Topic topic = Topic.create(1);
        var reply = client.send(Fetch.API, 12, topic.fetchRequest(from(0, 0)).withMaxWaitMs(FOR_EVER_MS));

        topic.delete();

        assertThat(only(reply.get()).errorCode())
                .isIn(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION, ErrorCode.NOT_LEADER_OR_FOLLOWER);
    }

    @Test
    void offsetOutsideTheLogIsRefusedAtOnce() {
        Topic topic = Topic.create(1);
        topic.append(0, Batches.of("a"));

        for (long offset : new long[] {-1, 2, Long.MAX_VALUE}) {
            var result = only(
                    client.call(Fetch.API, topic.fetchRequest(from(0, offset)).withMaxWaitMs(FOR_EVER_MS)));

            assertThat(result.errorCode()).as("at %d", offset).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);
            assertThat(result.records()).isNotNull();
        }
    }

    @Test
    void onlyTheFirstPartitionWithDataMayPassALimitAndByOneBatch() {
        int partitions = 50;
        Topic topic = Topic.create(partitions);
        for (int i = 2; i < 2 * partitions; i++) topic.append(i / 2, Batches.of("a"));
        var all = IntStream.range(0, partitions).mapToObj(i -> from(i, 0)).toList();
        var each = all.stream().map(query -> query.withPartitionMaxBytes(1));

        for (Fetch.Request request : List.of(
                topic.fetchRequest(all.toArray(Fetch.PartitionQuery[]::new)).withMaxBytes(1),
                topic.fetchRequest(each.toArray(Fetch.PartitionQuery[]::new)))) {
            List<Integer> counts = batchCounts(client.call(Fetch.API, request));

            assertThat(counts).hasSize(partitions).startsWith(0, 1);
            assertThat(counts.subList(2, partitions)).containsOnly(0);
        }
    }

    @Test
    void limitsAreFilledWithWholeBatches() {
        Topic topic = Topic.create(2);
        RecordBatch batch = Batches.of("x".repeat(1000));
        for (int i = 0; i < 20; i++) topic.append(i % 2, batch);
        int size = batch.sizeBytes();

        var response = client.call(
                Fetch.API,
                topic.fetchRequest(from(0, 0).withPartitionMaxBytes(6 * size), from(1, 0))
                        .withMaxBytes(9 * size + size / 2));

        assertThat(batchCounts(response)).containsExactly(6, 3);
        Brokers.assumeSpool("Kafka sends the start of the next batch too");
        assertThat(only(response.responses()).partitions().get(1).records().sizeBytes())
                .isEqualTo(3 * size);
    }

    @Test
    void brokerCapsAReplyWhateverWasAskedFor() {
        try (Cluster cluster = Brokers.ofItsOwn().set("fetch.max.bytes", "5000").start()) {
            Topic topic = Topic.create(cluster.broker(), "capped", 1);
            for (int i = 0; i < 10; i++) topic.append(0, Batches.of("x".repeat(1000)));

            assertThat(topic.batches(0)).hasSize(4);
        }
    }

    @Test
    void everyOffsetIsFoundAcrossSegments() {
        Topic topic = Topic.create(1, "segment.bytes=1048576");
        String padding = "x".repeat(20_000);
        for (int i = 0; i < 150; i += 2) topic.append(0, Batches.of(i + padding, (i + 1) + padding));

        for (int offset = 0; offset < 150; offset++) {
            var result = only(
                    client.call(Fetch.API, topic.fetchRequest(from(0, offset).withPartitionMaxBytes(1))));

            assertThat(Batches.values(result).get(offset % 2)).isEqualTo(offset + padding);
        }
        assertThat(topic.directory(0).toFile().list())
                .filteredOn(name -> name.endsWith(".log"))
                .hasSize(3);
    }

    static List<Integer> batchCounts(Fetch.Response response) {
        return only(response.responses()).partitions().stream()
                .map(partition -> Batches.in(partition).size())
                .toList();
    }
}
