/**
 * The seams of {@code spool.runtime}, simulated on one thread from one seed.
 *
 * <p><b>Owns:</b> time, chance, machines, their disks and the network between them, and every fault that these can
 * suffer.
 *
 * <p><b>Threads:</b> only the test's own. A step is one turn of one loop, one task of one pool, or one delivery, and
 * nothing interrupts it. A flush therefore returns at once, and moves its <i>caller's</i> clock ahead instead: the
 * flush, and whatever that thread goes on to post, send or write, take effect when the simulation gets there, and not
 * at all if the power fails first. Only a field escapes this, so pass on the news of a flush by posting it.
 *
 * <p><b>Promises:</b> the same seed gives the same run. What was flushed survives every power cut.
 *
 * <p><b>Read first:</b> {@link spool.simulator.Simulation}, {@link spool.simulator.Machine}, then {@code Unflushed}.
 *
 * <p><b>In Kafka:</b> {@code RaftEventSimulationTest}, which covers the quorum alone.
 */
package spool.simulator;
