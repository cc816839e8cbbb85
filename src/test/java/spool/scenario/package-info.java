/**
 * Stories about whole nodes, told in the simulator with the classes that ship and with our own client.
 *
 * <p><b>Read first:</b> {@link spool.scenario.SimulatedCluster}, then {@code PowerCutScenarioTest}.
 */
package spool.scenario;
