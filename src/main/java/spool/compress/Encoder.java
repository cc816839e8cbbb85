package spool.compress;

/** Writes one codec's format. The same input always gives the same bytes. */
interface Encoder {
    void encode(Input input, Output output);
}
