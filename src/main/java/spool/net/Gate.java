package spool.net;

/**
 * Stands between one accepted connection and its dispatcher, to see that the caller logs in. It runs on the reactor.
 */
public interface Gate {
    /** For a listener with no login. */
    Gate OPEN = new Gate() {
        @Override
        public boolean admits(Exchange exchange) {
            return true;
        }

        @Override
        public boolean expectsBareToken() {
            return false;
        }
    };

    /** If it does not, the gate has taken over the exchange and its frame, as a {@link Dispatcher} would have. */
    boolean admits(Exchange exchange);

    /** Whether the next frame has no header, as after version 0 of SaslHandshake. */
    boolean expectsBareToken();
}
