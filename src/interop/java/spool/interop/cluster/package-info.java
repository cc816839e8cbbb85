/** Clusters of real processes: what they survive under load, and what an operator can ask of them. */
package spool.interop.cluster;
