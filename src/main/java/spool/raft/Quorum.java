package spool.raft;

import static spool.runtime.Invariants.check;

import java.util.List;
import java.util.concurrent.Executor;
import spool.log.DataDirectory;
import spool.log.Log;
import spool.log.LogReader;
import spool.protocol.TypedMessage;
import spool.protocol.Uuids;
import spool.raft.QuorumRecord.LeaderElected;
import spool.raft.QuorumRecord.Voter;
import spool.raft.QuorumRecord.VoterSet;
import spool.record.BatchBuilder;
import spool.record.RecordBatch;
import spool.record.RecordCursor;
import spool.runtime.Loop;
import spool.runtime.Refusal;
import spool.runtime.World;

/** This node's part in the quorum, of which it is the only voter. */
public final class Quorum {
    /** Whoever keeps state in the log. */
    public interface Listener {
        /** The next batches in the log, control batches included. */
        void onCommitted(List<RecordBatch> batches);

        /** This node leads, and has been told of every record in the log. It may now {@link #append}. */
        void onLeading();
    }

    private final World world;
    private final Loop loop;
    private final Executor diskThreads;
    private final DataDirectory directory;
    private final int nodeId;
    private final Log log;
    private final LogReader reader = new LogReader();
    private Listener listener;

    private String clusterId;
    private int epoch;
    private long epochStartOffset = Long.MAX_VALUE;
    private long deliveredOffset;
    private boolean isLeading;

    public Quorum(World world, Loop loop, Executor diskThreads, DataDirectory directory, int nodeId, Log log) {
        this.world = world;
        this.loop = loop;
        this.diskThreads = diskThreads;
        this.directory = directory;
        this.nodeId = nodeId;
        this.log = log;
    }

    public void start(Listener newListener) {
        listener = newListener;
        log.listen(this::onLogChanged);
        if (log.endOffset() == 0) found();
        else campaign();
    }

    private void found() {
        if (directory.clusterId() != null) throw new Refusal(directory.path() + " has lost its metadata log");
        var self = new Voter(nodeId, directory.id(), "", 0);
        appendOwn(new VoterSet(Uuids.format(Uuids.random(world.newRandom())), List.of(self)));
    }

    /** The only voter's own vote wins, and the log itself says which epochs have been used. */
    private void campaign() {
        RecordCursor first = reader.readBatches(log.view(), 0, 1).get(0).records(reader.compression());
        first.next();
        clusterId = ((VoterSet) TypedMessage.decode(first.value(), QuorumRecord::read)).clusterId();
        diskThreads.execute(() -> {
            directory.bindTo(clusterId);
            loop.execute(this::becomeLeader);
        });
    }

    private void becomeLeader() {
        epoch = log.view().epochs().latest() + 1;
        epochStartOffset = log.endOffset();
        appendOwn(new LeaderElected(nodeId));
    }

    private void appendOwn(QuorumRecord record) {
        log.append(
                new BatchBuilder()
                        .control()
                        .add(loop.wallMs(), null, record.encode())
                        .build(),
                epoch);
    }

    /** Appends the records as one batch, so that all are committed or none. */
    public void append(List<? extends TypedMessage> records) {
        check(isLeading, "only the leader appends");
        var batch = new BatchBuilder();
        for (TypedMessage record : records) batch.add(loop.wallMs(), null, record.encode());
        log.append(batch.build(), epoch);
    }

    private void onLogChanged() {
        if (clusterId == null && log.flushedOffset() > 0) campaign();
        if (log.flushedOffset() <= epochStartOffset) return;
        log.setHighWatermark(log.flushedOffset());
        while (deliveredOffset < log.highWatermark()) {
            List<RecordBatch> batches = reader.readBatches(log.view(), deliveredOffset, log.highWatermark());
            deliveredOffset = batches.get(batches.size() - 1).nextOffset();
            listener.onCommitted(batches);
        }
        if (isLeading) return;
        isLeading = true;
        listener.onLeading();
    }

    public long endOffset() {
        return log.endOffset();
    }

    public String clusterId() {
        return clusterId;
    }
}
