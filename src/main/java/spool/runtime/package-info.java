/**
 * The seams between Spool and the world: threads, time, chance, disk and network.
 *
 * <p><b>Owns:</b> the interfaces that all other code is handed, through a {@link spool.runtime.World}. The real
 * implementations are in {@code spool.runtime.real}; the tests have simulated ones, which run the same classes on one
 * thread from one seed.
 *
 * <p><b>Threads:</b> every piece of mutable state belongs to one {@link spool.runtime.Loop}. Other threads reach it by
 * posting a task.
 *
 * <p><b>Promises:</b> tasks posted to a loop run in the order posted, and a loop that posts many wakes the receiver
 * once.
 *
 * <p><b>Read first:</b> {@link spool.runtime.Loop}, then {@link spool.runtime.Disk}.
 *
 * <p><b>In Kafka:</b> {@code Time}, {@code Scheduler} and {@code KafkaEventQueue}. Kafka has no seam for the disk.
 */
package spool.runtime;
