package spool.coordinator;

import java.util.Set;

/** The state of one shard, which follows from its records alone. */
public interface StateMachine<K, V> {
    /**
     * Applies a record, in the same way when it is first written and when it is loaded. Loading happens on another
     * thread, so this must not use the {@link Shard}. After compaction, any record that was replaced may be missing.
     *
     * @param value null for a tombstone
     */
    void replay(K key, V value);

    /** The whole log has been replayed, and is committed. Requests follow. */
    void onLoaded();

    /** Topics of these names were created, deleted or given more partitions. */
    void onTopicsChanged(Set<String> names);
}
