package spool.scenario;

import static spool.runtime.Invariants.check;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import spool.log.LogReader;
import spool.log.LogView;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.Reassignment;
import spool.metadata.TopicImage;
import spool.protocol.PartitionId;
import spool.protocol.TopicPartition;
import spool.record.RecordBatch;
import spool.record.RecordCursor;
import spool.replica.LocalTopic;
import spool.replica.Replica;
import spool.replica.ReplicaView;
import spool.simulator.Machine;

/**
 * Every record that any replica's high watermark has ever passed, and what replication promises about them, in the
 * topics that are not compacted. It reads each replica after each step of its node, so a broken promise fails the step
 * that broke it.
 */
public final class CommitLedger {
    /** One record. */
    public record Entry(int leaderEpoch, ByteBuffer value) {}

    /** One partition of one topic id. */
    private static final class History {
        private final PartitionId id;
        private final TopicImage topic;
        private final List<Entry> entries = new ArrayList<>();
        private final Map<Integer, Replica> leadersByEpoch = new HashMap<>();
        private final Map<Integer, Copy> copiesByBroker = new HashMap<>();
        private boolean hasUnreadCommits; // They were deleted, with their topic, in the step that committed them.

        History(PartitionId id, TopicImage topic) {
            this.id = id;
            this.topic = topic;
        }

        @Override
        public String toString() {
            return topic.name() + "-" + id.partition();
        }
    }

    private final SimulatedCluster cluster;
    private final Predicate<TopicImage> isExcused;
    private final Map<PartitionId, History> histories = new LinkedHashMap<>();
    private final Map<UUID, Boolean> compacts = new HashMap<>();
    private final LogReader reader = new LogReader();
    private MetadataImage reviewed = MetadataImage.EMPTY;

    /** @param isExcused whether a topic may have lost or changed committed records by now. It must then stay excused */
    public CommitLedger(SimulatedCluster cluster, Predicate<TopicImage> isExcused) {
        this.cluster = cluster;
        this.isExcused = isExcused;
        cluster.brokers().forEach(node -> node.machine().observe(new Auditor(node)));
    }

    /** Whether this value was committed at this offset, in any of the topics that have had the partition's name. */
    public boolean holds(TopicPartition partition, long offset, byte[] value) {
        for (History history : histories.values()) {
            if (history.id.partition() != partition.partition()
                    || !history.topic.name().equals(partition.topic())) {
                continue;
            }
            if (isExcused.test(history.topic)) return true;
            if (offset >= history.entries.size()
                    ? history.hasUnreadCommits
                    : history.entries.get((int) offset).value().equals(ByteBuffer.wrap(value))) {
                return true;
            }
        }
        return false;
    }

    /** Whether the replicas of every partition hold the same records, and know that all are committed. */
    public boolean haveReplicasConverged() {
        for (History history : histories.values()) {
            if (cluster.image().topic(history.id.topicId()) == null) continue;
            var contents = new HashSet<List<Entry>>();
            for (Copy copy : history.copiesByBroker.values()) {
                LogView log = copy.view.log();
                if (copy.view.highWatermark() < log.endOffset()) return false;
                contents.add(read(reader, log, log.startOffset(), log.endOffset()));
            }
            if (contents.size() > 1) return false;
        }
        return true;
    }

    static List<Entry> read(LogReader reader, LogView log, long fromOffset, long limitOffset) {
        var entries = new ArrayList<Entry>();
        for (long offset = fromOffset; offset < limitOffset; ) {
            List<RecordBatch> batches = reader.readBatches(log, offset, limitOffset);
            check(!batches.isEmpty(), "a high watermark lies between batches", limitOffset);
            for (RecordBatch batch : batches) {
                for (RecordCursor record = batch.records(reader.compression()); record.next(); ) {
                    if (record.offset() >= offset) entries.add(new Entry(batch.leaderEpoch(), record.value()));
                }
                offset = batch.nextOffset();
            }
        }
        return entries;
    }

    /** The replicas of such a topic differ by design. */
    private boolean isCompacted(TopicImage topic) {
        return compacts.computeIfAbsent(
                topic.id(), id -> cluster.configOf(topic).appends().isCompacted());
    }

    private void checkElectable(History history) {
        PartitionState state = cluster.image().partition(history.id.topicId(), history.id.partition());
        if (state == null || history.entries.isEmpty() || isExcused.test(history.topic)) return;
        int lastOffset = history.entries.size() - 1;
        history.copiesByBroker.forEach((brokerId, copy) -> {
            if (!state.isr().contains(brokerId) && !state.elr().contains(brokerId)) return;
            LogView log = copy.replica.view().log();
            if (log.endOffset() <= lastOffset
                    || (log.startOffset() <= lastOffset
                            && log.epochs().epochAt(lastOffset)
                                    != history.entries.get(lastOffset).leaderEpoch())) {
                throw new AssertionError(
                        copy + " may be elected, but lacks the committed offset " + lastOffset + ": " + state);
            }
        });
    }

    /** One replica, in one life of its node. */
    private final class Copy {
        private final SimulatedNode node;
        private final Replica replica;
        private final History history;
        private ReplicaView view;
        private long readOffset;

        Copy(SimulatedNode node, Replica replica, History history) {
            this.node = node;
            this.replica = replica;
            this.history = history;
        }

        void audit() {
            if (replica.view() == view) return;
            view = replica.view();
            if (view.role() == ReplicaView.Role.LEADER) {
                Replica leader = history.leadersByEpoch.computeIfAbsent(view.leaderEpoch(), epoch -> replica);
                check(leader == replica, "an epoch of a partition has one leader", this);
            }
            // What a directory that has failed shows may never have been written.
            if (view.role() == ReplicaView.Role.GONE
                    || view.role() == ReplicaView.Role.OFFLINE
                    || node.hasHadRotIn(history.toString())) {
                history.hasUnreadCommits |= view.highWatermark() > history.entries.size();
                history.copiesByBroker.remove(node.id(), this);
                return;
            }
            LogView log = view.log();
            check(
                    log.startOffset() <= view.lastStableOffset()
                            && view.lastStableOffset() <= view.highWatermark()
                            && view.highWatermark() <= log.endOffset(),
                    "a log's start, last stable offset, high watermark and end are in that order",
                    this);
            if (isExcused.test(history.topic)) return;
            // A replica that a move adds starts from nothing, even if it had the partition before.
            if (log.endOffset() == 0 && isBeingAdded()) readOffset = 0;
            check(view.highWatermark() >= readOffset, "a high watermark never falls", this);
            readOffset = Math.max(readOffset, log.startOffset());
            for (Entry entry : read(reader, log, readOffset, view.highWatermark())) enter((int) readOffset++, entry);
            checkElectable(history);
        }

        private boolean isBeingAdded() {
            PartitionState state = node.replicas().image().partition(history.id.topicId(), history.id.partition());
            return state == null || !new Reassignment(state).original().contains(node.id());
        }

        private void enter(int offset, Entry entry) {
            if (offset < history.entries.size()) {
                check(entry.equals(history.entries.get(offset)), "replicas agree below the high watermark", this);
                return;
            }
            check(
                    history.leadersByEpoch.containsKey(entry.leaderEpoch()),
                    "a topic holds nothing of the one that had its name before",
                    this);
            history.entries.add(entry);
        }

        @Override
        public String toString() {
            return history + " on " + node;
        }
    }

    private final class Auditor implements Machine.Observer {
        private final SimulatedNode node;
        private final List<Copy> copies = new ArrayList<>();
        private MetadataImage seen;

        Auditor(SimulatedNode node) {
            this.node = node;
        }

        @Override
        public void afterStep() {
            // While a node starts, its replicas appear with no change of image.
            if (node.replicas() != null && (node.image() != seen || !node.isReady())) findReplicas();
            for (int i = 0; i < copies.size(); i++) copies.get(i).audit();
            if (cluster.image() == reviewed) return;
            reviewed = cluster.image();
            histories.values().forEach(CommitLedger.this::checkElectable);
        }

        private void findReplicas() {
            seen = node.image();
            for (TopicImage topic : seen.topics()) {
                if (isCompacted(topic)) continue;
                LocalTopic local = node.replicas().topic(topic.name(), topic.id());
                for (int partition = 0; partition < topic.partitions().size(); partition++) {
                    Replica replica = local.replica(partition);
                    if (replica == null || copies.stream().anyMatch(copy -> copy.replica == replica)) continue;
                    History history = histories.computeIfAbsent(
                            new PartitionId(topic.id(), partition), id -> new History(id, topic));
                    var copy = new Copy(node, replica, history);
                    copies.add(copy);
                    history.copiesByBroker.put(node.id(), copy);
                }
            }
        }

        @Override
        public void onProcessEnded() {
            copies.forEach(copy -> copy.history.copiesByBroker.remove(node.id()));
            copies.clear();
            seen = null;
        }
    }
}
