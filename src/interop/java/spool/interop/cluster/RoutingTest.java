package spool.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import spool.harness.Await;
import spool.harness.Ports;
import spool.interop.Batches;
import spool.interop.JavaClients;
import spool.interop.RawClient;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.Produce;

/** How brokers send clients to the right one of them: to a new leader, or to a follower in their rack. */
class RoutingTest extends SeparateRoles {
    @Test
    void formerLeaderNamesTheNewOneAndItsAddress() {
        Topic topic = topicOn(cluster.broker(1), 1, 2, 3);
        int oldEpoch = topic.leaderEpoch();
        moveLeaderToBroker2(topic);
        int port = cluster.broker(2).port();

        var produced = Topic.call(
                topic.broker(),
                Produce.API,
                topic.produceRequest(0, Batches.of("late").bytes()));
        assertThat(Topic.only(produced).errorCode()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        assertThat(Topic.only(produced).currentLeader()).isEqualTo(new Produce.Leader(2, topic.leaderEpoch()));
        assertThat(produced.nodeEndpoints()).containsExactly(new Produce.NodeEndpoint(2, Ports.HOST, port, "rack-2"));

        var fetched = Topic.call(
                topic.broker(), Fetch.API, topic.fetchRequest(Topic.from(0, 0).withCurrentLeaderEpoch(oldEpoch)));
        assertThat(Topic.only(fetched).errorCode()).isEqualTo(ErrorCode.FENCED_LEADER_EPOCH);
        assertThat(Topic.only(fetched).currentLeader()).isEqualTo(new Fetch.Leader(2, topic.leaderEpoch()));
        assertThat(fetched.nodeEndpoints()).containsExactly(new Fetch.NodeEndpoint(2, Ports.HOST, port, "rack-2"));
    }

    @Test
    void brokerWithNoReplicaNamesTheLeaderToo() {
        Topic topic = topicOn(cluster.broker(3), 2);
        assertThat(topic.produce(0, Batches.of("astray")).currentLeader().leaderId())
                .isEqualTo(2);
        assertThat(topic.fetch(Topic.from(0, 0)).currentLeader().leaderId()).isEqualTo(2);
    }

    @Test
    void leaderSendsAConsumerToItsRackOnlyIfAFollowerIsThere() {
        Topic topic = topicOn(cluster.broker(1), 1, 2);
        topic.append(0, Batches.of("paid"));

        Fetch.PartitionResult sentAway = fetch(topic, "rack-2", 0);
        assertThat(sentAway.preferredReadReplica()).isEqualTo(2);
        assertThat(Batches.values(sentAway)).isEmpty();
        for (String rack : List.of("", "rack-1", "rack-3")) {
            assertThat(Batches.values(fetch(topic, rack, 0))).as(rack).containsExactly("paid");
        }
        assertThat(Batches.values(fetch(at(2, topic), "rack-2", 0))).containsExactly("paid");
    }

    @Test
    void followerSendsBackWhomItCannotServeAndTheLeaderThenKeepsThem() {
        Topic topic = topicOn(cluster.broker(1), 1, 2);
        topic.append(0, Batches.of("paid"));
        assertThat(fetch(at(2, topic), "", 0).errorCode()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        assertThat(fetch(at(2, topic), "rack-2", 7).errorCode()).isEqualTo(ErrorCode.NOT_LEADER_OR_FOLLOWER);

        try (var client = new RawClient(topic.broker())) {
            Fetch.Request request = topic.fetchRequest(Topic.from(0, 0)).withRackId("rack-2");
            assertThat(Topic.only(client.call(Fetch.API, request)).preferredReadReplica())
                    .isEqualTo(2);
            assertThat(Batches.values(Topic.only(client.call(Fetch.API, request))))
                    .containsExactly("paid");
        }
    }

    @Test
    void followerThatIsDownIsNotChosen() {
        Topic topic = topicOn(cluster.broker(1), 1, 2, 3);
        topic.append(0, Batches.of("paid"));
        cluster.broker(3).stop();
        awaitPartition(topic, state -> !state.isrNodes().contains(3));

        assertThat(Batches.values(fetch(topic, "rack-3", 0))).containsExactly("paid");
        cluster.start();
    }

    /** Left to the answers that keep a connection alive, twice a second, the 40 rounds would take 20 seconds. */
    @Test
    void followerInARackHearsOfEachCommitAtOnce() {
        Topic topic = topicOn(cluster.broker(1), 1, 2, 3);
        long startNanos = System.nanoTime();
        for (int offset = 0; offset < 40; offset++) {
            topic.append(0, Batches.of("record-" + offset));
            assertThat(Batches.values(fetch(at(3, topic), "rack-3", offset))).containsExactly("record-" + offset);
        }
        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(Duration.ofSeconds(10));
    }

    @Test
    void kafkasConsumerReadsFromItsRack() {
        Topic topic = topicOn(cluster.broker(1), 1, 2, 3);
        topic.append(0, Batches.of("paid", "shipped"));
        var values = new ArrayList<String>();
        try (var consumer = JavaClients.consumer(topic.broker(), "client.rack=rack-3", "auto.offset.reset=earliest")) {
            consumer.assign(List.of(new TopicPartition(topic.name(), 0)));
            Await.until("both are read", Quorums.PATIENCE, () -> {
                consumer.poll(Duration.ofMillis(20)).forEach(record -> values.add(record.value()));
                return values.size() == 2;
            });
            assertThat(consumer.metrics().values())
                    .filteredOn(metric -> metric.metricName().name().equals("preferred-read-replica"))
                    .map(metric -> metric.metricValue().toString())
                    .containsExactly("3");
        }
        assertThat(values).containsExactly("paid", "shipped");
    }

    private static Fetch.PartitionResult fetch(Topic topic, String rack, long offset) {
        var request = topic.fetchRequest(Topic.from(0, offset)).withRackId(rack).withMaxWaitMs(20_000);
        return Topic.only(Topic.call(topic.broker(), Fetch.API, request));
    }
}
