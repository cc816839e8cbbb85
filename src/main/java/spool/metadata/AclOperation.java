package spool.metadata;

/** What an ACL allows or denies. Each ordinal is the number on the wire, and {@code ANY} is only for filters. */
public enum AclOperation {
    UNKNOWN,
    ANY,
    ALL,
    READ,
    WRITE,
    CREATE,
    DELETE,
    ALTER,
    DESCRIBE,
    CLUSTER_ACTION,
    DESCRIBE_CONFIGS,
    ALTER_CONFIGS,
    IDEMPOTENT_WRITE,
    CREATE_TOKENS,
    DESCRIBE_TOKENS,
    TWO_PHASE_COMMIT;

    /** A set of operations is an int with these bits, here as in the "authorized operations" of responses. */
    public int bit() {
        return 1 << ordinal();
    }
}
