package spool.compress;

import java.util.Arrays;

/** Huffman's algorithm: join the two rarest nodes until one is left. A symbol's depth is the length of its code. */
final class HuffmanTree {
    private HuffmanTree() {}

    /** Each symbol's length, or zero if its count is. At least two must occur, and none more than 2^23 times. */
    static int[] lengths(int[] counts, int maxLength) {
        var leaves = new int[counts.length]; // A count, over its symbol in the low byte.
        int used = 0;
        int total = 0;
        for (int symbol = 0; symbol < counts.length; symbol++) {
            if (counts[symbol] > 0) leaves[used++] = counts[symbol] << 8 | symbol;
            total += counts[symbol];
        }
        Arrays.sort(leaves, 0, used);
        // Taking the rarest symbols for commoner than they are makes the tree shallower, and costs very little.
        for (int leastCount = (total >>> maxLength) + 1; ; leastCount *= 2) {
            int[] depths = depths(leaves, used, leastCount);
            if (depths[0] > maxLength) continue;
            var lengths = new int[counts.length];
            for (int leaf = 0; leaf < used; leaf++) lengths[leaves[leaf] & 0xff] = depths[leaf];
            return lengths;
        }
    }

    /** Joined nodes are made in order of count, so the rarest node always heads either them or the leaves. */
    private static int[] depths(int[] leaves, int used, int leastCount) {
        int nodes = 2 * used - 1;
        var counts = new int[nodes];
        var parents = new int[nodes];
        for (int leaf = 0; leaf < used; leaf++) counts[leaf] = Math.max(leastCount, leaves[leaf] >>> 8);
        int nextLeaf = 0;
        int nextJoined = used;
        for (int parent = used; parent < nodes; parent++) {
            for (int i = 0; i < 2; i++) {
                boolean takesLeaf = nextLeaf < used && (nextJoined == parent || counts[nextLeaf] <= counts[nextJoined]);
                int child = takesLeaf ? nextLeaf++ : nextJoined++;
                parents[child] = parent;
                counts[parent] += counts[child];
            }
        }
        var depths = new int[nodes];
        for (int node = nodes - 2; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
        return depths;
    }
}
