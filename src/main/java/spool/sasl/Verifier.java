package spool.sasl;

import spool.net.AuthenticationException;
import spool.net.Principal;

/** The server's side of one run of a mechanism. */
interface Verifier {
    /** The answer to the caller's next token. The exception's message goes to the caller and to the log. */
    byte[] evaluate(byte[] token) throws AuthenticationException;

    /** Null until the caller has proved it. */
    Principal principal();

    /** Says neither which of the two was wrong nor what was tried, since people type passwords as names. */
    static AuthenticationException wrongPassword() {
        return new AuthenticationException("wrong user name or password");
    }

    static AuthenticationException actsForAnother() {
        return new AuthenticationException("a user can't log in on behalf of another");
    }
}
