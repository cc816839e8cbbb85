package spool.compress;

/**
 * The last three distances of a zstd frame. Structured data uses the same few again and again, so an <i>offset</i> of 1
 * to 3 names one of them, and any other is a distance plus three.
 */
final class RecentDistances {
    private static final int NAMED = 3;

    private int first;
    private int second;
    private int third;

    void startFrame() {
        first = 1;
        second = 4;
        third = 8;
    }

    /** Makes an encoder name no distance from before this point. */
    void forget() {
        first = 0;
        second = 0;
        third = 0;
    }

    /** Returns the distance that an offset stands for, which becomes the most recent. It may be zero: check it. */
    int resolve(int offset, int literalCount) {
        int distance = offset - NAMED;
        if (distance > 0) {
            third = second;
        } else {
            int rank = rank(offset, literalCount);
            if (rank == 1) return first;
            distance = ranked(rank);
            if (rank > 2) third = second;
        }
        second = first;
        first = distance;
        return distance;
    }

    /** The inverse of {@link #resolve}. */
    int offsetOf(int distance, int literalCount) {
        int offset = 1;
        while (offset <= NAMED && ranked(rank(offset, literalCount)) != distance) offset++;
        if (offset > NAMED) offset = distance + NAMED;
        resolve(offset, literalCount);
        return offset;
    }

    /** With no literals, the last distance again would only have lengthened the last match, so the names move up. */
    private static int rank(int offset, int literalCount) {
        return literalCount == 0 ? offset + 1 : offset;
    }

    private int ranked(int rank) {
        return switch (rank) {
            case 1 -> first;
            case 2 -> second;
            case 3 -> third;
            default -> first - 1;
        };
    }
}
