package spool.replica;

/** What a producer waits for. */
public enum Acks {
    NONE,
    /** The leader has written the batch, and perhaps not flushed it. */
    LEADER,
    /** Every in-sync replica has flushed it. */
    ALL;

    /** Null for a number that means nothing. */
    public static Acks of(int onTheWire) {
        return switch (onTheWire) {
            case 0 -> NONE;
            case 1 -> LEADER;
            case -1 -> ALL;
            default -> null;
        };
    }
}
