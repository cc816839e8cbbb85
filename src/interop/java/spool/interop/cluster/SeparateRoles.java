package spool.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.interop.Topic;
import spool.protocol.CreateTopics;
import spool.protocol.DescribeTopicPartitions;
import spool.protocol.ErrorCode;

/** Three brokers in racks of their own and three controllers apart, which each test leaves as it found them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SeparateRoles {
    final Cluster cluster = Quorums.cluster()
            .nodes(3)
            .controllersApart(3)
            .set("auto.leader.rebalance.enable", "false")
            .prepare();

    @BeforeAll
    void start() {
        cluster.brokers().forEach(broker -> broker.set("broker.rack", "rack-" + broker.id()));
        cluster.start();
    }

    @AfterAll
    void stop() {
        cluster.close();
    }

    /**
     * One partition, whose preferred leader is the first of these. The topic is asked about at the broker that is
     * given.
     */
    Topic topicOn(Broker asked, Integer... replicas) {
        var wanted = new CreateTopics.NewTopic(
                Topic.newName(), -1, -1, List.of(new CreateTopics.Assignment(0, List.of(replicas))), List.of());
        var result =
                Topic.only(Topic.call(asked, CreateTopics.API, new CreateTopics.Request(List.of(wanted), 30_000, false))
                        .topics());
        assertThat(result.errorCode()).as(result.errorMessage()).isEqualTo(ErrorCode.NONE);
        var topic = new Topic(asked, wanted.name(), result.topicId());
        for (Broker broker : cluster.brokers()) {
            awaitPartition(at(broker.id(), topic), state -> state.isrNodes().size() == replicas.length);
        }
        return topic;
    }

    Topic at(int brokerId, Topic topic) {
        return new Topic(cluster.broker(brokerId), topic.name(), topic.id());
    }

    static void awaitPartition(Topic topic, Predicate<DescribeTopicPartitions.PartitionResult> condition) {
        var request = new DescribeTopicPartitions.Request(
                List.of(new DescribeTopicPartitions.TopicQuery(topic.name())), 1, null);
        Await.until(
                topic.name() + " is as expected",
                Quorums.PATIENCE,
                () ->
                        Topic.only(Topic.call(topic.broker(), DescribeTopicPartitions.API, request)
                                        .topics())
                                .partitions()
                                .stream()
                                .anyMatch(condition));
    }

    /** Restarts broker 1, which leads the topic, so that broker 2 does, with all three in sync. */
    void moveLeaderToBroker2(Topic topic) {
        cluster.broker(1).restart();
        for (int id = 1; id <= 3; id++) {
            awaitPartition(
                    at(id, topic),
                    state -> state.leaderId() == 2 && state.isrNodes().size() == 3);
        }
    }
}
