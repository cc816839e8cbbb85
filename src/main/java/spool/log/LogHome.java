package spool.log;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where a log lives: its files, and its place in the commits of their directory. This is the owner's side of everything
 * that has to wait for the device, and each callback runs on the owner. A log that moves gets a new one.
 */
final class LogHome {
    private final LogSpec spec;
    private final LogFiles files;
    private final Committer committer;
    private final CommitState state;

    /** Segments that have left the log, and whose files are still open. */
    private final Set<Segment> outgoing = new LinkedHashSet<>(0);

    /** All that the log's view shows is durable here. */
    LogHome(Log log, LogFlusher flusher, Committer committer, long journalFrom) {
        this.spec = log.spec();
        this.files = flusher.files();
        this.committer = committer;
        this.state = new CommitState(log, flusher, log.view(), journalFrom);
        files.onDamage((segment, message) -> spec.owner().execute(() -> log.onDamage(segment, message)));
        store().logCount().incrementAndGet();
    }

    void onWritten(LogView view, boolean wantsFlush) {
        committer.submit(state, view, wantsFlush);
    }

    void noteDamage(String message) {
        committer.runInOrder(state, flusher -> files.unlessGone(() -> files.writeDamage(message)));
    }

    /** The checkpoint goes first. If the files were cut before it, a crash between the two would look like damage. */
    void cut(Log.Snapshot snapshot, List<Segment> dropped, Runnable cutFiles, Runnable onDurable) {
        outgoing.addAll(dropped);
        Runnable closeAndCut = () -> {
            dropped.forEach(Segment::close);
            files.unlessGone(cutFiles);
        };
        committer.rewind(state, snapshot, closeAndCut, () -> {
            dropped.forEach(outgoing::remove);
            onDurable.run();
        });
    }

    /**
     * Saves a checkpoint, and then changes the files' names to match it. Recovery would do the same.
     *
     * @param before the log's segments before the change
     * @param staged those that compaction has written
     * @param lingerMs how long a dropped segment stays, for the fetches that are sending it
     */
    void save(Log.Snapshot snapshot, List<Segment> before, List<Segment> staged, long lingerMs, Runnable onDurable) {
        var present = new HashSet<>(snapshot.view().segments());
        List<Segment> dropped = Stream.concat(before.stream(), staged.stream())
                .filter(segment -> !present.contains(segment))
                .toList();
        outgoing.addAll(dropped);
        Runnable rename = () -> {
            dropped.forEach(files::retire);
            staged.stream().filter(present::contains).forEach(files::install);
        };
        committer.save(state, snapshot, flusher -> files.unlessGone(rename), () -> {
            // On a full disk the room matters more than a fetch that is under way.
            if (!dropped.isEmpty()) purgeAfter(store().directory().space().isFull() ? 0 : lingerMs, dropped);
            onDurable.run();
        });
    }

    private void purgeAfter(long delayMs, List<Segment> retired) {
        spec.owner().schedule(delayMs, () -> {
            retired.forEach(outgoing::remove);
            store().diskThreads().execute(() -> retired.forEach(files::purge));
        });
    }

    /** Ahead of whatever is asked for next. */
    void flushNames() {
        committer.runInOrder(state, LogFlusher::flushNames);
    }

    /**
     * Frees the directory's name at once, and removes the files in the background. Reads under way fail.
     *
     * @param onDurable runs on the commit loop, once no crash can bring the log back
     */
    void vacate(List<Segment> segments, Runnable onDurable) {
        state.end();
        store().logCount().decrementAndGet();
        segments.forEach(Segment::close);
        outgoing.forEach(Segment::close);
        committer.remove(state, files.renameForDeletion(store().scratchDirectory(spec.id())), onDurable);
    }

    LogFiles files() {
        return files;
    }

    StoreResources store() {
        return committer.resources();
    }

    CommitState state() {
        return state;
    }
}
