package spool.compress;

/**
 * Decodes a finite state entropy code. The state names a cell, which gives a symbol and says how to reach the next
 * state: read so many bits, and add them to a base. A likely symbol has many cells that each read few bits, often none,
 * which is how it can cost less than the one bit that a Huffman code would spend.
 *
 * <p>A cell is one long, so that one load fetches it. From the top: the least value that its symbol stands for (32
 * bits), the base of the next state (16), the bits to read for that state (8), and the extra bits to read for the value
 * (8). So a window can be shifted by a cell, and the counts of several cells can be added at once.
 */
final class FseTable {
    private final long[] cells;
    private final byte[] symbolOfState;
    private final int[] nextRanks;
    private final int[] leastValues;
    private final int[] extraBits;
    private int log;

    /** The arrays say, for each symbol, what range of values it stands for. */
    FseTable(int maxLog, int[] leastValues, int[] extraBits) {
        this.cells = new long[1 << maxLog];
        this.symbolOfState = new byte[1 << maxLog];
        this.nextRanks = new int[leastValues.length];
        this.leastValues = leastValues;
        this.extraBits = extraBits;
    }

    /** A symbol with n states ranks them from n to 2n - 1. Scaled up to the table's size, the ranks tile it exactly. */
    FseTable fill(FseDistribution distribution) {
        log = distribution.log();
        distribution.spread(symbolOfState);
        for (int symbol = 0; symbol < distribution.symbols(); symbol++) nextRanks[symbol] = distribution.states(symbol);
        int size = 1 << log;
        for (int state = 0; state < size; state++) {
            int symbol = symbolOfState[state];
            int rank = nextRanks[symbol]++;
            int stateBits = log - Bits.highest(rank);
            int base = (rank << stateBits) - size;
            cells[state] = (long) leastValues[symbol] << 32 | base << 16 | stateBits << 8 | extraBits[symbol];
        }
        return this;
    }

    long[] cells() {
        return cells;
    }

    /** How many bits the first state takes. */
    int log() {
        return log;
    }

    long firstCell(byte[] bytes, long cursor) {
        return cells[Bits.first(Bits.window(bytes, cursor), log)];
    }

    static int value(long cell, long window) {
        return (int) (cell >>> 32) + Bits.first(window, (int) cell);
    }

    static int nextState(long cell, long window) {
        return ((int) cell >>> 16) + Bits.first(window, stateBits(cell));
    }

    static int extraBits(long cell) {
        return (int) cell & 0xff;
    }

    static int stateBits(long cell) {
        return (int) cell >>> 8 & 0xff;
    }
}
