package spool.log;

/**
 * One entry of an {@link AbortIndex}.
 *
 * @param stableOffset no transaction that ends later began below it, which tells a search when to stop
 */
public record AbortedTransaction(long producerId, long firstOffset, long markerOffset, long stableOffset) {}
