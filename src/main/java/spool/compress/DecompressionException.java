package spool.compress;

/** The input is not what its codec writes, or it expands past the limit. */
public final class DecompressionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean tooLarge;

    private DecompressionException(String message, boolean tooLarge) {
        super(message, null, false, false);
        this.tooLarge = tooLarge;
    }

    static DecompressionException corrupt(String reason) {
        return new DecompressionException(reason, false);
    }

    static DecompressionException tooLarge(int limitBytes) {
        return new DecompressionException("it expands past the limit of " + limitBytes + " bytes", true);
    }

    public boolean isTooLarge() {
        return tooLarge;
    }
}
