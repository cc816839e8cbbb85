/**
 * Shares partitions among the members of a group, and remembers how far each group has read.
 *
 * <p><b>Owns:</b> the classic protocol, in which members assign partitions among themselves; the consumer protocol
 * (KIP-848), in which the broker does; moving a live group between the two; and committed offsets.
 *
 * <p><b>Threads:</b> a group belongs to the worker of its shard. {@code coordinator} takes requests there, and holds
 * their replies until what they wrote is committed.
 *
 * <p><b>Promises:</b> no partition has two owners in one generation or epoch. A request that is refused changes
 * nothing. An offset is dropped only with its topic or its group, on request, or when nobody has used it for long.
 *
 * <p><b>Read first:</b> {@link spool.group.GroupShard}; then {@code ClassicGroup}, or {@code ConsumerHeartbeats} and
 * {@code Holding}. {@code ClassicGroupTest} and {@code ConsumerGroupTest} show them at work.
 *
 * <p><b>In Kafka:</b> {@code GroupMetadataManager} and {@code OffsetMetadataManager}.
 */
package spool.group;
