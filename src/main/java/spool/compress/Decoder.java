package spool.compress;

/** Reads one codec's format. It may keep tables between calls, but nothing that changes a result. */
interface Decoder {
    /** @throws DecompressionException and no other, whatever the input */
    void decode(Input input, Output output);
}
