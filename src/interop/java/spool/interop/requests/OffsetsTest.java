package spool.interop.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.Topic.EARLIEST;
import static spool.interop.Topic.LATEST;
import static spool.interop.Topic.at;
import static spool.interop.Topic.from;
import static spool.interop.Topic.only;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.harness.Cluster;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.ListOffsets;
import spool.protocol.OffsetForLeaderEpoch;
import spool.record.RecordBatch;

class OffsetsTest extends SharedConnection {
    private static final long MAX_TIMESTAMP = -3;
    private static final long EARLIEST_LOCAL = -4;
    private static final long LATEST_TIERED = -5;

    @Test
    void endsAndTimesAreFoundAtEveryVersionAndIsolationLevel() {
        Topic topic = Topic.create(1);
        topic.append(0, Batches.at(1000, 2000, 3000).build());

        for (int version : versionsFrom(1, ListOffsets.API)) {
            for (int isolation = 0; isolation <= 1; isolation++) {
                var found = new ArrayList<Long>();
                for (long timestamp : new long[] {EARLIEST, 1500, LATEST}) {
                    var request = topic.offsetRequest(at(0, timestamp)).withIsolationLevel(isolation);
                    found.add(
                            only(client.call(ListOffsets.API, version, request)).offset());
                }
                assertThat(found).as("v%d", version).containsExactly(0L, 1L, 3L);
            }
        }
    }

    @Test
    void versionZeroAnswersWithAListOfOffsets() {
        Brokers.assumeSpool("Kafka 4 has dropped this version");
        Topic topic = Topic.create(1);
        topic.append(0, Batches.of("a", "b"));

        assertThat(only(client.call(ListOffsets.API, 0, topic.offsetRequest(at(0, LATEST))))
                        .oldStyleOffsets())
                .containsExactly(2L);
        assertThat(only(client.call(ListOffsets.API, 0, topic.offsetRequest(at(0, EARLIEST))))
                        .oldStyleOffsets())
                .containsExactly(0L);
    }

    @Test
    void emptyLogHasEndsButNoTimes() {
        Topic topic = Topic.create(1);

        assertThat(LongStream.of(EARLIEST, LATEST, EARLIEST_LOCAL, MAX_TIMESTAMP, LATEST_TIERED, 0)
                        .mapToObj(time -> lookUp(topic, time)))
                .containsExactly("0 at -1", "0 at -1", "0 at -1", "-1 at -1", "-1 at -1", "-1 at -1");
    }

    @Test
    void timesOutOfOrderAndAPeakInMidBatchAreFoundBeforeAndAfterRestarts() {
        try (Cluster cluster = Brokers.ofItsOwn().start()) {
            Topic topic = Topic.create(cluster.broker(), "times", 1, "retention.ms=-1", "index.interval.bytes=200");
            topic.append(0, Batches.at(1000, 3000, 2000).build());
            topic.append(0, Batches.at(2500, 9000, 4000, 9000).build(Codec.GZIP, new Compression()));
            topic.append(0, Batches.at(5000, 9000).build());
            topic.append(0, Batches.at(500).build());
            assertTimesAreFound(topic);

            cluster.broker().kill();
            cluster.broker().start();
            assertTimesAreFound(topic);

            cluster.broker().restart();
            assertTimesAreFound(topic);
        }
    }

    private static void assertTimesAreFound(Topic topic) {
        topic.awaitLeader(0);
        assertThat(LongStream.of(0, 1000, 1001, 2500, 3001, 9001, MAX_TIMESTAMP).mapToObj(time -> lookUp(topic, time)))
                .containsExactly(
                        "0 at 1000", "0 at 1000", "1 at 3000", "1 at 3000", "4 at 9000", "-1 at -1", "4 at 9000");
    }

    @Test
    void oneRisingLeaderEpochShowsEverywhereAndFencesTheOthers() {
        try (Cluster cluster = Brokers.ofItsOwn().start()) {
            Topic topic = Topic.create(cluster.broker(), "epochs", 1);
            topic.append(0, Batches.of("a", "b"));
            int first = topic.leaderEpoch();

            cluster.broker().restart();
            topic.awaitLeader(0);
            assertThat(topic.append(0, Batches.of("c")))
                    .as("an election takes no offset")
                    .isEqualTo(2);
            int second = topic.leaderEpoch();

            assertThat(second).isGreaterThan(first);
            assertThat(topic.batches(0)).map(RecordBatch::leaderEpoch).containsExactly(first, second);
            assertThat(topic.offsetAt(0, EARLIEST).leaderEpoch()).isEqualTo(first);
            assertThat(topic.offsetAt(0, 0).leaderEpoch()).isEqualTo(first);
            assertThat(topic.offsetAt(0, LATEST).leaderEpoch()).isEqualTo(second);
            assertThat(endOfEpoch(topic, first)).isEqualTo(first + " ends at 2");
            assertThat(endOfEpoch(topic, second)).isEqualTo(second + " ends at 3");
            assertThat(endOfEpoch(topic, second + 1)).isEqualTo("-1 ends at -1");
            assertThat(errorsAtEpoch(topic, first)).containsOnly(ErrorCode.FENCED_LEADER_EPOCH);
            assertThat(errorsAtEpoch(topic, second)).containsOnly(ErrorCode.NONE);
            assertThat(errorsAtEpoch(topic, second + 1)).containsOnly(ErrorCode.UNKNOWN_LEADER_EPOCH);

            Fetch.PartitionResult diverged = topic.fetch(from(0, 3).withLastFetchedEpoch(first));
            assertThat(diverged.divergingEpoch()).isEqualTo(new Fetch.DivergingEpoch(first, 2));
        }
    }

    @Test
    void endOfAnEpochIsFoundAtEveryVersion() {
        Topic topic = Topic.create(1);
        topic.append(0, Batches.of("a", "b"));

        for (int version : versionsOf(OffsetForLeaderEpoch.API)) {
            var response = client.call(OffsetForLeaderEpoch.API, version, topic.epochRequest(-1, topic.leaderEpoch()));

            assertThat(only(response).endOffset()).isEqualTo(2);
        }
    }

    private static String lookUp(Topic topic, long timestamp) {
        ListOffsets.PartitionResult result = topic.offsetAt(0, timestamp);
        assertThat(result.errorCode()).isEqualTo(ErrorCode.NONE);
        return result.offset() + " at " + result.timestamp();
    }

    private static String endOfEpoch(Topic topic, int epoch) {
        var result = only(Topic.call(topic.broker(), OffsetForLeaderEpoch.API, topic.epochRequest(-1, epoch)));
        return result.leaderEpoch() + " ends at " + result.endOffset();
    }

    private static List<ErrorCode> errorsAtEpoch(Topic topic, int epoch) {
        var lookUp = topic.offsetRequest(at(0, LATEST).withCurrentLeaderEpoch(epoch));
        return List.of(
                topic.fetch(from(0, 0).withCurrentLeaderEpoch(epoch)).errorCode(),
                only(Topic.call(topic.broker(), ListOffsets.API, lookUp)).errorCode(),
                only(Topic.call(topic.broker(), OffsetForLeaderEpoch.API, topic.epochRequest(epoch, 0)))
                        .errorCode());
    }
}
