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

    /** A match into bytes that this call has not written would show what an earlier one left in the buffer. */
    static DecompressionException badDistance() {
        return corrupt("a match reaches outside the data before it");
    }

    static DecompressionException badChecksum() {
        return corrupt("it does not match its codec's checksum");
    }

    static DecompressionException tooLarge(int limitBytes) {
        return new DecompressionException("it expands past the limit of " + limitBytes + " bytes", true);
    }

    public boolean isTooLarge() {
        return tooLarge;
    }
}
