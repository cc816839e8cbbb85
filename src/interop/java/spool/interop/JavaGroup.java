package spool.interop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.TopicPartition;
import spool.harness.Await;

/** A group of Kafka's Java consumers, all polled by the test's thread. It fails if a partition ever has two owners. */
public final class JavaGroup implements AutoCloseable {
    public static final String CLASSIC = "heartbeat.interval.ms=50";
    public static final String COOPERATIVE =
            CLASSIC + " partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor";
    public static final String CONSUMER = "group.protocol=consumer";

    private final Topic topic;
    private final List<Member> members = new ArrayList<>();
    private final Map<TopicPartition, Member> owners = new HashMap<>();
    private final List<String> read = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    /** The group has the name of the topic. */
    public JavaGroup(Topic topic) {
        this.topic = topic;
    }

    /** @param settings each as {@code name=value}, with spaces between */
    public Member join(String settings) {
        var member = new Member(settings);
        member.consumer.subscribe(List.of(topic.name()), member);
        return member;
    }

    /** The coordinator does the matching. */
    public Member joinMatching(String regex) {
        var member = new Member(CONSUMER);
        member.consumer.subscribe(new SubscriptionPattern(regex), member);
        return member;
    }

    /** The values of the records that members have read, as often as they were read. */
    public List<String> read() {
        return read;
    }

    public void pollUntil(String what, BooleanSupplier condition) {
        Await.until(what, Brokers.PATIENCE, () -> {
            for (Member member : members) {
                member.consumer.poll(Duration.ofMillis(2)).forEach(record -> read.add(record.value()));
            }
            assertThat(faults).isEmpty();
            return condition.getAsBoolean();
        });
    }

    /** Waits until the members, in the order in which they joined, own that many partitions each. */
    public void awaitShares(Integer... counts) {
        pollUntil(
                "the shares are " + List.of(counts),
                () -> members.stream()
                        .map(member -> member.consumer.assignment().size())
                        .toList()
                        .equals(List.of(counts)));
    }

    public void awaitRead(int count) {
        pollUntil(count + " records are read", () -> read.size() >= count);
    }

    @Override
    public void close() {
        List.copyOf(members).forEach(Member::leave);
    }

    public final class Member implements ConsumerRebalanceListener {
        private final KafkaConsumer<String, String> consumer;
        private int revoked;

        private Member(String settings) {
            String all = "group.id=" + topic.name() + " auto.offset.reset=earliest " + settings;
            consumer = JavaClients.consumer(topic.broker(), all.split(" "));
            members.add(this);
        }

        public KafkaConsumer<String, String> consumer() {
            return consumer;
        }

        /** How many partitions it has had to give up. */
        public int revoked() {
            return revoked;
        }

        public void leave() {
            members.remove(this);
            consumer.close();
            owners.values().removeIf(this::equals);
        }

        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            for (TopicPartition partition : partitions) {
                if (owners.put(partition, this) != null) faults.add(partition + " has two owners");
            }
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            revoked += partitions.size();
            partitions.forEach(owners::remove);
        }

        @Override
        public void onPartitionsLost(Collection<TopicPartition> partitions) {
            faults.add("a member was fenced, and lost " + partitions);
        }
    }
}
