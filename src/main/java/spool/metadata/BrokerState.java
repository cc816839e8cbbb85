package spool.metadata;

/** What the controller lets a broker do. The order gives the numbers in the metadata log. */
public enum BrokerState {
    /** Down, silent or still starting. Clients are not told of it. */
    FENCED,
    /** May lead partitions, and be in their ISRs. */
    ACTIVE,
    /** Still serving, while it hands its partitions over. */
    STOPPING;

    public static BrokerState withId(int id) {
        return id >= 0 && id < values().length ? values()[id] : FENCED;
    }
}
