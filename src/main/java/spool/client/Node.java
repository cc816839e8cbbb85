package spool.client;

import spool.protocol.Metadata;
import spool.runtime.Address;

/** A broker at the address that it advertises, or a bootstrap server, whose id is not known. */
public record Node(int id, Address address) {
    private static final int BOOTSTRAP = -1;

    public static Node bootstrap(Address address) {
        return new Node(BOOTSTRAP, address);
    }

    public static Node of(Metadata.Broker broker) {
        return new Node(broker.nodeId(), new Address(broker.host(), broker.port()));
    }

    @Override
    public String toString() {
        return id == BOOTSTRAP ? address.toString() : "broker " + id + " at " + address + " (its advertised.listeners)";
    }
}
