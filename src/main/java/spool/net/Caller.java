package spool.net;

import spool.runtime.Address;

/**
 * The other end of a connection that a listener accepted.
 *
 * @param number counts the listener's connections, and so spreads them over the workers
 * @param reached the address of ours that it connected to
 */
public record Caller(int number, String listenerName, Address reached, Address address) {}
