package spool.net;

import spool.runtime.Address;

/**
 * The other end of a connection that a listener accepted.
 *
 * @param number counts the listener's connections, and so spreads them over the workers
 * @param reached the address of ours that it connected to
 * @param principal settled before any request but ApiVersions is dispatched, and the same from then on
 */
public record Caller(int number, String listenerName, Address reached, Address address, Principal principal) {
    public Caller(int number, String listenerName, Address reached, Address address) {
        this(number, listenerName, reached, address, Principal.ANONYMOUS);
    }

    Caller provedToBe(Principal proved) {
        return new Caller(number, listenerName, reached, address, proved);
    }
}
