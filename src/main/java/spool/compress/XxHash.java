package spool.compress;

import static java.lang.Integer.rotateLeft;
import static java.lang.Long.rotateLeft;

/** xxHash with a seed of zero: lz4's checksum in 32 bits, and zstd's in 64. Four lanes each take every fourth word. */
final class XxHash {
    private static final int P1 = 0x9E3779B1;
    private static final int P2 = 0x85EBCA77;
    private static final int P3 = 0xC2B2AE3D;
    private static final int P4 = 0x27D4EB2F;
    private static final int P5 = 0x165667B1;

    private static final long Q1 = 0x9E3779B185EBCA87L;
    private static final long Q2 = 0xC2B2AE3D27D4EB4FL;
    private static final long Q3 = 0x165667B19E3779F9L;
    private static final long Q4 = 0x85EBCA77C2B2AE63L;
    private static final long Q5 = 0x27D4EB2F165667C5L;

    private XxHash() {}

    static int hash32(byte[] bytes, int from, int to) {
        int at = from;
        int hash = P5;
        if (to - at >= 16) {
            int a = P1 + P2;
            int b = P2;
            int c = 0;
            int d = -P1;
            for (; at <= to - 16; at += 16) {
                a = mix32(a, Bytes.intAt(bytes, at));
                b = mix32(b, Bytes.intAt(bytes, at + 4));
                c = mix32(c, Bytes.intAt(bytes, at + 8));
                d = mix32(d, Bytes.intAt(bytes, at + 12));
            }
            hash = rotateLeft(a, 1) + rotateLeft(b, 7) + rotateLeft(c, 12) + rotateLeft(d, 18);
        }
        hash += to - from;
        for (; at <= to - 4; at += 4) hash = rotateLeft(hash + Bytes.intAt(bytes, at) * P3, 17) * P4;
        for (; at < to; at++) hash = rotateLeft(hash + (bytes[at] & 0xff) * P5, 11) * P1;
        hash = (hash ^ hash >>> 15) * P2;
        hash = (hash ^ hash >>> 13) * P3;
        return hash ^ hash >>> 16;
    }

    static long hash64(byte[] bytes, int from, int to) {
        int at = from;
        long hash = Q5;
        if (to - at >= 32) {
            long a = Q1 + Q2;
            long b = Q2;
            long c = 0;
            long d = -Q1;
            for (; at <= to - 32; at += 32) {
                a = mix64(a, Bytes.longAt(bytes, at));
                b = mix64(b, Bytes.longAt(bytes, at + 8));
                c = mix64(c, Bytes.longAt(bytes, at + 16));
                d = mix64(d, Bytes.longAt(bytes, at + 24));
            }
            hash = rotateLeft(a, 1) + rotateLeft(b, 7) + rotateLeft(c, 12) + rotateLeft(d, 18);
            hash = merge(merge(merge(merge(hash, a), b), c), d);
        }
        hash += to - from;
        for (; at <= to - 8; at += 8) hash = rotateLeft(hash ^ mix64(0, Bytes.longAt(bytes, at)), 27) * Q1 + Q4;
        for (; at <= to - 4; at += 4) {
            hash = rotateLeft(hash ^ Integer.toUnsignedLong(Bytes.intAt(bytes, at)) * Q1, 23) * Q2 + Q3;
        }
        for (; at < to; at++) hash = rotateLeft(hash ^ (bytes[at] & 0xff) * Q5, 11) * Q1;
        hash = (hash ^ hash >>> 33) * Q2;
        hash = (hash ^ hash >>> 29) * Q3;
        return hash ^ hash >>> 32;
    }

    private static int mix32(int lane, int word) {
        return rotateLeft(lane + word * P2, 13) * P1;
    }

    private static long mix64(long lane, long word) {
        return rotateLeft(lane + word * Q2, 31) * Q1;
    }

    private static long merge(long hash, long lane) {
        return (hash ^ mix64(0, lane)) * Q1 + Q4;
    }
}
