/** ACLs, quotas and limits, as a client meets them. Callers differ by the loopback address that they connect from. */
package spool.interop.access;
