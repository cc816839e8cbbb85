package spool.log;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;

/**
 * The latest offset of each key, in a fixed amount of memory. A hash only says where to look: two keys are the same if
 * their bytes are, so a collision costs a probe and never a record. A long key is stood for by its SHA-256, which keeps
 * the room for a key small whatever its size.
 *
 * <p>Entries lie end to end in chunks: an int32 offset, a length byte, and the key. A slot holds an entry's position,
 * and in its spare bits a part of the hash, so that most probes need not look at the entry.
 */
final class KeyTable {
    static final int ABSENT = -1;
    static final int FULL = -2;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int DIGEST_BYTES = 32;
    private static final int MAX_ENTRY_BYTES = Integer.BYTES + 1 + DIGEST_BYTES;
    private static final int CHUNK_BITS = 16;
    private static final int CHUNK_BYTES = 1 << CHUNK_BITS;
    private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

    private final long seed;
    private final int[] slots;
    private final byte[][] chunks;
    private final int entryBytes;
    private final int positionMask;
    private final MessageDigest sha256 = newSha256();
    private int keysLeft;
    private int endPosition = 1; // A slot of 0 is an empty one.

    // The key being looked for, as an entry has it: the length, and then the bytes. Zeros follow, for the hash.
    private final byte[] key = new byte[1 + DIGEST_BYTES + Long.BYTES];
    private int keyBytes;
    private int tag;

    /** @param seed unknown to clients, who could otherwise choose keys that all probe the same slots */
    KeyTable(int budgetBytes, long mostKeys, long seed) {
        this.seed = seed;
        this.slots = new int[(int) Math.min(budgetBytes / 4 / Integer.BYTES, 2 * mostKeys + 2)];
        this.keysLeft = (int) (slots.length * 3L / 4);
        this.entryBytes = budgetBytes - slots.length * Integer.BYTES;
        this.chunks = new byte[(entryBytes >>> CHUNK_BITS) + 1][];
        this.positionMask = -1 >>> Integer.numberOfLeadingZeros(entryBytes);
    }

    /** Returns the offset that this one replaces, or {@link #ABSENT}, or {@link #FULL} having changed nothing. */
    int put(ByteBuffer newKey, int offset) {
        int slot = find(newKey);
        if (slots[slot] == 0) return add(slot, offset);
        int position = slots[slot] & positionMask;
        return swapOffset(chunks[position >>> CHUNK_BITS], position % CHUNK_BYTES, offset);
    }

    boolean contains(ByteBuffer wanted) {
        return slots[find(wanted)] != 0;
    }

    private static int swapOffset(byte[] chunk, int at, int offset) {
        int earlier = (int) INT.get(chunk, at);
        INT.set(chunk, at, offset);
        return earlier;
    }

    private int add(int slot, int offset) {
        if (endPosition % CHUNK_BYTES > CHUNK_BYTES - MAX_ENTRY_BYTES) {
            endPosition = (endPosition | CHUNK_BYTES - 1) + 1;
        }
        if (keysLeft == 0 || endPosition > entryBytes - MAX_ENTRY_BYTES) return FULL;
        int index = endPosition >>> CHUNK_BITS;
        if (chunks[index] == null) chunks[index] = new byte[Math.min(CHUNK_BYTES, entryBytes - endPosition + 1)];
        INT.set(chunks[index], endPosition % CHUNK_BYTES, offset);
        System.arraycopy(key, 0, chunks[index], endPosition % CHUNK_BYTES + Integer.BYTES, keyBytes);
        slots[slot] = tag | endPosition;
        endPosition += Integer.BYTES + keyBytes;
        keysLeft--;
        return ABSENT;
    }

    /** The key's slot, or the empty one where it would go. */
    private int find(ByteBuffer wanted) {
        load(wanted);
        long hash = hash();
        tag = (int) hash & ~positionMask;
        int slot = (int) ((hash >>> Integer.SIZE) * slots.length >>> Integer.SIZE);
        while (slots[slot] != 0 && !holdsKey(slots[slot])) slot = slot + 1 == slots.length ? 0 : slot + 1;
        return slot;
    }

    private boolean holdsKey(int slotValue) {
        if ((slotValue & ~positionMask) != tag) return false;
        int position = slotValue & positionMask;
        int at = position % CHUNK_BYTES + Integer.BYTES;
        return Arrays.equals(chunks[position >>> CHUNK_BITS], at, at + keyBytes, key, 0, keyBytes);
    }

    /** Only a digest has the full length, so no short key can pass for one. */
    private void load(ByteBuffer wanted) {
        int length = Math.min(wanted.remaining(), DIGEST_BYTES);
        if (length < DIGEST_BYTES) {
            wanted.get(wanted.position(), key, 1, length);
        } else {
            sha256.update(wanted.duplicate());
            System.arraycopy(sha256.digest(), 0, key, 1, length);
        }
        key[0] = (byte) length;
        keyBytes = 1 + length;
        LONG.set(key, keyBytes, 0L);
    }

    private long hash() {
        long hash = seed;
        for (int at = 0; at < keyBytes; at += Long.BYTES) hash = mix(hash ^ (long) LONG.get(key, at));
        return mix(hash);
    }

    private static long mix(long value) {
        return value * GOLDEN_RATIO ^ Math.multiplyHigh(value, GOLDEN_RATIO);
    }

    private static MessageDigest newSha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }
}
