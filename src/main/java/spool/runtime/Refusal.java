package spool.runtime;

/** Spool can't go on, for a reason that its user can mend. The message is the one line that the user is shown. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Refusal(String message) {
        super(message);
    }

    public Refusal(String message, Throwable cause) {
        super(message, cause);
    }
}
