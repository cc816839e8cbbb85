package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.protocol.Errors;
import spool.harness.Await;

/** A broker whose groups have committed a million offsets starts again. */
final class OffsetReload implements Trial {
    private static final int GROUPS = 1000;
    private static final int PARTITIONS = 1000;

    private final Subject subject;
    private final Topic topic;

    OffsetReload(Subject subject) {
        this.subject = subject;
        topic = subject.createTopic(PARTITIONS);
        for (int group = 0; group < GROUPS; group++) {
            Subject.get(subject.admin()
                    .alterConsumerGroupOffsets(name(group), offsetsOf(group))
                    .all());
        }
    }

    private static String name(int group) {
        return "group-" + group;
    }

    private Map<TopicPartition, OffsetAndMetadata> offsetsOf(int group) {
        return topic.partitions().stream()
                .collect(Collectors.toMap(each -> each, each -> new OffsetAndMetadata(group + each.partition())));
    }

    @Override
    public List<Double> run(Duration length) {
        subject.cluster().broker().stop();
        double launchMillis = Launch.millisToStart(subject.cluster());
        long startNanos = System.nanoTime();
        try (var wire = new Wire(topic.leader(0), 1 << 20)) {
            Await.until("every group is loaded", Subject.PATIENCE, () -> loadedGroups(wire) == GROUPS);
        }
        double loadMillis = Meter.secondsSince(startNanos) * 1e3;
        for (int group = 0; group < GROUPS; group++) {
            var stored = subject.admin().listConsumerGroupOffsets(name(group)).partitionsToOffsetAndMetadata();
            if (!Subject.get(stored).equals(offsetsOf(group))) {
                throw new IllegalStateException(name(group) + " has other offsets than it committed");
            }
        }
        return List.of(loadMillis, launchMillis + loadMillis);
    }

    /** A shard's groups are listed only once all of it has been loaded. */
    private static int loadedGroups(Wire wire) {
        ListGroupsResponseData listing = wire.call(new ListGroupsRequestData(), (short) 5, ListGroupsResponseData::new);
        return listing.errorCode() == Errors.NONE.code() ? listing.groups().size() : 0;
    }
}
