package spool.net;

/** How the calling side proves who it is. One serves any number of connections. */
public interface Login {
    /** One run of a mechanism. */
    interface Attempt {
        /** The next token to send, or null once both sides are satisfied. The first challenge is empty. */
        byte[] respond(byte[] challenge) throws AuthenticationException;
    }

    String mechanism();

    Attempt begin();
}
