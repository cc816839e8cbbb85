package spool.net;

import java.io.IOException;

/** One side would not believe who the other is. Trying again won't help. */
public final class AuthenticationException extends IOException {
    private static final long serialVersionUID = 1L;

    public AuthenticationException(String message) {
        super(message);
    }
}
