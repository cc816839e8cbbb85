package spool.client;

/**
 * Who a member is to its coordinator, which refuses commits from any but the current one.
 *
 * @param epoch the group's generation in the classic protocol, and the member's epoch in the consumer protocol
 */
public record Generation(String memberId, int epoch) {
    /** Stands for a client that is no member. It may commit only while the group has none. */
    public static final Generation NONE = new Generation("", -1);
}
