package spool.simulator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** A directory's names. */
final class DirectoryInode implements Inode {
    /** Moves an inode between names. A creation has no {@code from}, and a deletion no {@code to}. */
    private record Change(Inode inode, String from, String to, Inode replaced) {
        /** Changes to one name reach the device in order. Those to different names need not. */
        boolean canFollow(Map<String, Inode> names) {
            return (from == null || names.get(from) == inode) && (to == null || names.get(to) == replaced);
        }

        void applyTo(Map<String, Inode> names) {
            if (from != null) names.remove(from);
            if (to != null) names.put(to, inode);
        }
    }

    private final SortedMap<String, Inode> cached = new TreeMap<>();
    private final SortedMap<String, Inode> durable = new TreeMap<>();
    private final Unflushed<Change> unflushed = new Unflushed<>(change -> change.applyTo(durable));

    @Override
    public Unflushed<?> unflushed() {
        return unflushed;
    }

    @Override
    public long usedBytes() {
        return cached.values().stream().mapToLong(Inode::usedBytes).sum();
    }

    @Override
    public void finishFlushesBy(long atUs) {
        unflushed.finishFlushesBy(atUs);
        for (Inode child : cached.values()) child.finishFlushesBy(atUs);
    }

    /** Null if there is no such name. */
    Inode get(String name) {
        return cached.get(name);
    }

    List<String> names() {
        return new ArrayList<>(cached.keySet());
    }

    void link(String name, Inode inode, long atUs) {
        make(new Change(inode, null, name, get(name)), atUs);
    }

    void unlink(String name, long atUs) {
        make(new Change(get(name), name, null, null), atUs);
    }

    void rename(String from, String to, long atUs) {
        make(new Change(get(from), from, to, get(to)), atUs);
    }

    private void make(Change change, long atUs) {
        change.applyTo(cached);
        unflushed.add(change, atUs);
    }

    @Override
    public void losePower(long cutUs, Loss loss, RandomGenerator random) {
        for (Change change : unflushed.takeAtRisk(cutUs)) {
            if (change.canFollow(durable) && loss.spares(random)) change.applyTo(durable);
        }
        cached.clear();
        cached.putAll(durable);
        for (Inode child : cached.values()) child.losePower(cutUs, loss, random);
    }
}
