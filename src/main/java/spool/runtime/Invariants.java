package spool.runtime;

/** Checks that stay on in production. A broken invariant is a bug in Spool, and going on could lose data. */
public final class Invariants {
    private Invariants() {}

    /** Stops the node unless the claim holds. Bad input earns an error code instead, and must never get here. */
    public static void check(boolean holds, String claim) {
        if (!holds) throw new AssertionError("Broken invariant: " + claim);
    }

    public static <T> void check(boolean holds, String claim, T subject) {
        if (!holds) throw new AssertionError("Broken invariant: " + claim + " (" + subject + ")");
    }
}
