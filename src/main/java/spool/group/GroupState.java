package spool.group;

/** The states that groups report. Two belong to each protocol alone. */
public enum GroupState {
    EMPTY("Empty"),
    /** Classic: waiting for every member to join. */
    PREPARING_REBALANCE("PreparingRebalance"),
    /** Classic: waiting for the leader's assignment. */
    COMPLETING_REBALANCE("CompletingRebalance"),
    /** Consumer: the targets are out of date. */
    ASSIGNING("Assigning"),
    /** Consumer: some member has yet to reach its target. */
    RECONCILING("Reconciling"),
    STABLE("Stable"),
    /** What older requests are told of a group that does not exist. */
    DEAD("Dead");

    private final String label;

    GroupState(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
