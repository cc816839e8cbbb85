package spool.compress;

/** Writes bits from the lowest upwards. {@link Bits} reads them back in the opposite order. */
final class BitWriter {
    private final Output output;
    private long pending;
    private int pendingBits;

    BitWriter(Output output) {
        this.output = output;
    }

    /** Writes the low bits of a value, at most 31 of them. */
    void write(int value, int count) {
        pending |= Bits.low(value, count) << pendingBits;
        pendingBits += count;
        if (pendingBits < Integer.SIZE) return;
        output.putNumber(pending, Integer.BYTES);
        pending >>>= Integer.SIZE;
        pendingBits -= Integer.SIZE;
    }

    /** Ends a stream that will be read forwards. */
    void padToByte() {
        output.putNumber(pending, (pendingBits + 7) / 8);
    }

    /** Ends a stream that will be read backwards, with a bit that shows its reader where to start. */
    void close() {
        write(1, 1);
        padToByte();
    }
}
