package spool.record;

/** The bytes do not follow the layout of a batch or of a record. */
public final class MalformedBatchException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public MalformedBatchException(String message) {
        super(message, null, false, false);
    }
}
