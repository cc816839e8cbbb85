package spool.bench;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import spool.harness.Await;

/** A broker whose groups have committed a million offsets starts again. */
final class OffsetReload implements Trial {
    private static final int GROUPS = 1000;
    private static final int PARTITIONS = 1000;
    private static final short OFFSETS_VERSION = 7;

    private final Stage stage;
    private final Subject subject;
    private final Topic topic;
    private final Node coordinator;

    OffsetReload(Stage stage) {
        this.stage = stage;
        subject = stage.fresh(1);
        topic = subject.createTopic(PARTITIONS);
        coordinator = subject.coordinatorOf(name(0), topic);
        try (var wire = connect()) {
            // Other groups' shards may still be loading, so a commit may have to be repeated.
            IntStream.range(0, GROUPS)
                    .forEach(group ->
                            Await.until(name(group) + " has committed", Subject.PATIENCE, () -> commit(wire, group)));
        }
    }

    private Wire connect() {
        return new Wire(coordinator, 1 << 20);
    }

    private static String name(int group) {
        return "group-" + group;
    }

    private boolean commit(Wire wire, int group) {
        var offsets = new OffsetCommitRequestTopic().setName(topic.name());
        topic.indexes()
                .forEach(index -> offsets.partitions()
                        .add(new OffsetCommitRequestPartition()
                                .setPartitionIndex(index)
                                .setCommittedOffset(group + index)));
        var request = new OffsetCommitRequestData().setGroupId(name(group)).setTopics(List.of(offsets));
        return wire.call(request, OFFSETS_VERSION, OffsetCommitResponseData::new).topics().get(0).partitions().stream()
                .allMatch(partition -> partition.errorCode() == Errors.NONE.code());
    }

    private static void check(Wire wire, int group) {
        var request = new OffsetFetchRequestData().setGroupId(name(group)).setTopics(null);
        long intact = wire.call(request, OFFSETS_VERSION, OffsetFetchResponseData::new).topics().stream()
                .flatMap(each -> each.partitions().stream())
                .filter(partition -> partition.committedOffset() == group + partition.partitionIndex())
                .count();
        if (intact != PARTITIONS) {
            throw new IllegalStateException(name(group) + " has only " + intact + " of its offsets");
        }
    }

    @Override
    public List<Double> run(Duration length) {
        subject.cluster().broker().stop();
        double launchMillis = Launch.millisToStart(subject.cluster());
        long startNanos = System.nanoTime();
        try (var wire = connect()) {
            Await.until("every group is loaded", Subject.PATIENCE, () -> loadedGroups(wire) == GROUPS);
            double loadMillis = Meter.secondsSince(startNanos) * 1e3;
            for (int group = 0; group < GROUPS; group++) check(wire, group);
            return List.of(loadMillis, launchMillis + loadMillis);
        }
    }

    /** A shard's groups are listed only once all of it has been loaded. */
    private static int loadedGroups(Wire wire) {
        ListGroupsResponseData listing = wire.call(new ListGroupsRequestData(), (short) 5, ListGroupsResponseData::new);
        return listing.errorCode() == Errors.NONE.code() ? listing.groups().size() : 0;
    }

    @Override
    public void close() {
        stage.close();
    }
}
