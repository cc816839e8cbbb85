package spool.replica;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import spool.config.TopicConfig;
import spool.log.Damage;
import spool.log.DataDirectory;
import spool.log.Log;
import spool.log.LogCleaner;
import spool.log.LogDirs;
import spool.log.LogMove;
import spool.log.Retention;
import spool.metadata.MetadataRecord.PartitionState;
import spool.metadata.Reassignment;
import spool.metadata.Soundness;
import spool.metadata.TopicImage;
import spool.protocol.ApiException;
import spool.protocol.DescribeProducers;
import spool.protocol.ErrorCode;
import spool.protocol.ReplicaFetch;
import spool.protocol.ReplicaReport;
import spool.record.RecordBatch;
import spool.replica.ReplicaView.Role;

/**
 * This broker's copy of one partition. Other threads may only read its {@link #view}; the rest is for its worker.
 *
 * <p>A produce enters at {@link #append}, and is answered from {@link #onChange}. A fetch needs only the view.
 */
public final class Replica {
    private final Host host;
    private final Worker worker;
    private final Log log;
    private final Relocation relocation;
    private final Queue<Watch> commitWatches = new ConcurrentLinkedQueue<>();
    private final Queue<Watch> changeWatches = new ConcurrentLinkedQueue<>();
    private PartitionState state;
    private LeaderReplica leader; // At most one of these two is set.
    private FollowerReplica follower;
    private boolean isStopping;
    private boolean isGone;
    private boolean hasReportedDamage;
    private volatile ReplicaView view;

    Replica(Host host, Worker worker, Log log, PartitionState state) {
        this.host = host;
        this.worker = worker;
        this.log = log;
        this.relocation = new Relocation(log);
        this.state = state;
        // Requests may find this replica before its worker has heard of it. They should not be turned away meanwhile.
        Role role = !log.isUsable() ? Role.OFFLINE : state.leader() == host.brokerId() ? Role.LEADER : Role.FOLLOWER;
        view = new ReplicaView(
                role, state.leaderEpoch(), log.view(), log.highWatermark(), log.lastStableOffset(), log.endOffset(), 0);
        worker.loop().execute(() -> {
            log.listen(this::onChange);
            onChange();
        });
    }

    public Worker worker() {
        return worker;
    }

    public ReplicaView view() {
        return view;
    }

    /** Any thread may ask, as for {@link #damage}. */
    public DataDirectory directory() {
        return log.directory();
    }

    Executor readThreads() {
        return log.readThreads();
    }

    /** Null if none is known. */
    public Damage damage() {
        return log.damage();
    }

    /** The batch's buffer must last until the end of this turn. */
    public void append(Append append) {
        try {
            if (!log.isUsable()) {
                throw new ApiException(
                        ErrorCode.KAFKA_STORAGE_ERROR, log.name() + " is offline on broker " + host.brokerId());
            }
            if (!takesWrites()) throw notLeader();
            leader.append(append);
        } catch (ApiException reason) {
            append.onRefused(reason);
        }
    }

    private boolean takesWrites() {
        return leader != null && !isStopping && !log.isFrozen();
    }

    /**
     * Everything that happens to a replica ends here: a write, a flush, a follower's report or new metadata. It settles
     * the role, moves the high watermark, shows the result to readers, and only then answers the producers.
     */
    void onChange() {
        if (!log.isUsable() || !new Soundness(state).isSound(host.brokerId())) {
            endRole();
            mend();
        } else if (leader == null && follower == null) {
            takeRole();
        }
        if (leader != null) leader.advance();
        if (follower != null) follower.advance();
        publish();
        if (leader != null) leader.answerProducers();
        relocation.onLogChanged();
    }

    private void publish() {
        Role role = role();
        ReplicaView before = view;
        boolean isNews = before.highWatermark() != log.highWatermark()
                || before.lastStableOffset() != log.lastStableOffset()
                || before.leaderEpoch() != state.leaderEpoch()
                || before.role() != role;
        long compacted = log.compaction().compactedEverywhere();
        if (!isNews && before.log() == log.view() && before.compactedEverywhere() == compacted) return;
        view = new ReplicaView(
                role,
                state.leaderEpoch(),
                log.view(),
                log.highWatermark(),
                log.lastStableOffset(),
                leader == null ? 0 : leader.epochStartOffset(),
                compacted);
        if (isNews) Watch.fireAll(commitWatches);
        Watch.fireAll(changeWatches);
    }

    private Role role() {
        if (isGone) return Role.GONE;
        if (!log.isUsable()) return Role.OFFLINE;
        if (leader != null) return Role.LEADER;
        return follower != null && state.isr().contains(host.brokerId()) ? Role.IN_SYNC_FOLLOWER : Role.FOLLOWER;
    }

    Queue<Watch> commitWatches() {
        return commitWatches;
    }

    public void deleteRecords(Deletion deletion) {
        if (!takesWrites()) {
            deletion.onRefused().accept(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        } else {
            leader.deletions().add(deletion);
        }
    }

    /** Only the leader decides what has expired. Its followers' start offsets follow its own. */
    void enforceRetention() {
        if (takesWrites()) Retention.enforce(log);
    }

    void offerTo(LogCleaner cleaner) {
        cleaner.consider(log);
    }

    /** Ends a transaction here, and answers once that is committed. */
    public void appendMarker(Verdict verdict, Consumer<ErrorCode> onDone) {
        try {
            if (!takesWrites()) throw notLeader();
            leader.appendMarker(verdict, onDone);
        } catch (ApiException reason) {
            onDone.accept(reason.error().code());
        }
    }

    public List<DescribeProducers.ActiveProducer> describeProducers() {
        return log.producers().describe();
    }

    void update(PartitionState newState, TopicConfig config) {
        if (config != log.config()) log.reconfigure(config);
        if (newState.leaderEpoch() != state.leaderEpoch()) endRole();
        state = newState;
        if (leader != null) leader.inSync().update(state);
        onChange();
    }

    void onFollowerReport(int leaderEpoch, int brokerId, long brokerEpoch, ReplicaReport.Standing standing) {
        if (leader == null || leaderEpoch != state.leaderEpoch()) return;
        leader.inSync().onReport(brokerId, brokerEpoch, standing);
        onChange();
    }

    /** For a follower whose log ends before this one starts. */
    ReplicaFetch.Ending restartOrder(int leaderEpoch) {
        if (leader == null || leaderEpoch != state.leaderEpoch()) {
            return ReplicaFetch.Ending.DEFAULT.withErrorCode(ErrorCode.NOT_LEADER_OR_FOLLOWER);
        }
        long startOffset = log.view().startOffset();
        int lastEpoch = log.view().epochs().epochAt(startOffset - 1);
        return new ReplicaFetch.Ending(
                0, ErrorCode.OFFSET_OUT_OF_RANGE, lastEpoch, startOffset, log.producersBeforeStart());
    }

    /** A truncation that an earlier role began is finished first. */
    private void takeRole() {
        if (isGone || isStopping || log.isFrozen() || state.leader() == TopicImage.NO_LEADER) return;
        if (startsAfresh()) return;
        if (state.leader() == host.brokerId()) {
            leader = new LeaderReplica(host, worker, log, state);
        } else {
            follower = new FollowerReplica(host, worker, log, state, this::onChange);
        }
    }

    /**
     * A broker that was away may have missed being removed and added again. Meanwhile no tombstone waited for it, so
     * its old log could bring deleted keys back.
     */
    private boolean startsAfresh() {
        int epoch = new Reassignment(state).addedInEpoch(host.brokerId()).orElse(RecordBatch.NO_LEADER_EPOCH);
        if (epoch <= log.addedInEpoch()) return false;
        // One that has caught up since has only lost its mark, with its checkpoint.
        boolean isKept = log.endOffset() > 0 && new Soundness(state).mayRelyOn(host.brokerId());
        log.markAdded(epoch);
        if (!isKept) log.restartAt(0, RecordBatch.NO_LEADER_EPOCH);
        return !isKept;
    }

    private void endRole() {
        LeaderReplica resigning = leader;
        leader = null;
        if (resigning != null) resigning.resign();
        log.compaction().setCompactedEverywhere(0);
        stopFollowing();
    }

    private void stopFollowing() {
        if (follower != null) follower.close();
        follower = null;
    }

    /** The node is stopping. What has been appended is still flushed and acknowledged. */
    void stopAppends() {
        isStopping = true;
        relocation.cancel();
        if (leader != null) leader.refuseHeldWrites();
        stopFollowing();
    }

    void delete() {
        isGone = true;
        endRole();
        relocation.abandon();
        onChange();
        log.delete();
    }

    /** Null unless the log is on its way to another directory. Any thread may ask. */
    public LogMove move() {
        return relocation.underWay();
    }

    void moveTo(DataDirectory target, LogDirs logDirs) {
        if (!isGone && !isStopping) relocation.moveTo(target, logDirs, this::stopChanges);
    }

    /** A leader stays one, and only turns writers away for a moment. */
    private void stopChanges() {
        if (leader != null) {
            leader.refuseHeldWrites();
            leader.deletions().refuseAll();
        }
        stopFollowing();
    }

    void onFailed(DataDirectory directory) {
        relocation.onFailed(directory);
        if (directory == directory()) log.onDirectoryFailed();
    }

    /** A damaged log is copied afresh, once the controller knows not to count on it and another replica leads. */
    private void mend() {
        Damage damage = log.damage();
        if (damage == null) hasReportedDamage = false;
        if (damage == null || isGone || isStopping) return;
        if (!hasReportedDamage) {
            hasReportedDamage = true;
            host.logger()
                    .log(
                            Level.ERROR,
                            "Partition " + log.name() + " is offline: " + damage.message()
                                    + ". It will be copied from another replica if one has it all. If none does, see"
                                    + " kafka-salvage-log.sh");
            host.onDamage().accept(state.topicId());
        }
        if (state.damaged().contains(host.brokerId()) && state.leader() != TopicImage.NO_LEADER) log.discardDamaged();
    }

    Queue<Watch> changeWatches() {
        return changeWatches;
    }

    static ApiException notLeader() {
        return new ApiException(ErrorCode.NOT_LEADER_OR_FOLLOWER, null);
    }
}
