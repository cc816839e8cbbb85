package spool.metadata;

import spool.metadata.MetadataRecord.PartitionState;

/** What a partition's state says of its replicas' logs. */
public record Soundness(PartitionState state) {
    /** Whether the replica may follow, lead and be in the ISR, as far as its log goes. */
    public boolean isSound(int brokerId) {
        return !state.offline().contains(brokerId) && !state.damaged().contains(brokerId);
    }

    /** If no replica is sure to have every record, any log may turn out to be the best that is left. */
    public boolean mayRelyOn(int brokerId) {
        return (state.isr().isEmpty() && state.elr().isEmpty())
                || state.isr().contains(brokerId)
                || state.elr().contains(brokerId)
                || state.lastKnownElr().contains(brokerId);
    }
}
