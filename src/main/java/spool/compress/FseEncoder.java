package spool.compress;

/**
 * Walks an {@link FseTable} backwards. Knowing the state that the decoder must reach next, it finds the one cell of a
 * symbol that leads there, and writes the bits that the cell will read. States here have the table's size added to
 * them.
 */
final class FseEncoder {
    private static final int MAX_STATES = 512;
    private static final int MAX_SYMBOLS = 64;

    private final byte[] symbolOfState = new byte[MAX_STATES];
    private final int[] statesBySymbol = new int[MAX_STATES];
    private final int[] firstOfSymbol = new int[MAX_SYMBOLS];
    private FseDistribution distribution;

    FseEncoder fill(FseDistribution newDistribution) {
        distribution = newDistribution;
        distribution.spread(symbolOfState);
        int size = 0;
        for (int symbol = 0; symbol < distribution.symbols(); symbol++) {
            size += distribution.states(symbol);
            firstOfSymbol[symbol] = size;
        }
        for (int state = size - 1; state >= 0; state--) {
            statesBySymbol[--firstOfSymbol[symbolOfState[state]]] = size + state;
        }
        return this;
    }

    /** The state for the last symbol, which is encoded first. Of the symbol's cells, this one reads the most bits. */
    int start(int symbol) {
        return statesBySymbol[firstOfSymbol[symbol]];
    }

    /** Returns the state that gives the symbol and leads to {@code nextState}. */
    int encode(int symbol, int nextState, BitWriter bits) {
        int states = distribution.states(symbol);
        int stateBits = distribution.log() - Bits.highest(states);
        stateBits += ((nextState >>> stateBits) - states) >> 31; // One less if the rank would fall short.
        bits.write(nextState, stateBits);
        return statesBySymbol[firstOfSymbol[symbol] + (nextState >>> stateBits) - states];
    }

    /** Writes the state that the decoder starts from. */
    void finish(int state, BitWriter bits) {
        bits.write(state, distribution.log());
    }
}
