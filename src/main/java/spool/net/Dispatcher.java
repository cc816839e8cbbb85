package spool.net;

/** Whatever serves a listener's requests. Both methods are called on the connection's reactor. */
public interface Dispatcher {
    /** Whether requests of this kind may be in progress side by side. Any other runs alone on its connection. */
    boolean isPipelined(int apiKey);

    /** Takes over the exchange, which must be answered once, and its frame, which must be released. */
    void dispatch(Exchange exchange);
}
