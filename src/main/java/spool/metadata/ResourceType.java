package spool.metadata;

import static spool.metadata.AclOperation.ALTER;
import static spool.metadata.AclOperation.ALTER_CONFIGS;
import static spool.metadata.AclOperation.CLUSTER_ACTION;
import static spool.metadata.AclOperation.CREATE;
import static spool.metadata.AclOperation.CREATE_TOKENS;
import static spool.metadata.AclOperation.DELETE;
import static spool.metadata.AclOperation.DESCRIBE;
import static spool.metadata.AclOperation.DESCRIBE_CONFIGS;
import static spool.metadata.AclOperation.DESCRIBE_TOKENS;
import static spool.metadata.AclOperation.IDEMPOTENT_WRITE;
import static spool.metadata.AclOperation.READ;
import static spool.metadata.AclOperation.TWO_PHASE_COMMIT;
import static spool.metadata.AclOperation.WRITE;

import java.util.Arrays;

/** What an ACL is about. Each ordinal is the number on the wire, and {@code ANY} is only for filters. */
public enum ResourceType {
    UNKNOWN,
    ANY,
    TOPIC(READ, WRITE, CREATE, DELETE, ALTER, DESCRIBE, DESCRIBE_CONFIGS, ALTER_CONFIGS),
    GROUP(READ, DELETE, DESCRIBE, DESCRIBE_CONFIGS, ALTER_CONFIGS),
    CLUSTER(CREATE, ALTER, DESCRIBE, CLUSTER_ACTION, DESCRIBE_CONFIGS, ALTER_CONFIGS, IDEMPOTENT_WRITE),
    TRANSACTIONAL_ID(WRITE, DESCRIBE, TWO_PHASE_COMMIT),
    DELEGATION_TOKEN(DESCRIBE),
    USER(CREATE_TOKENS, DESCRIBE_TOKENS);

    /** The name of the one resource of type {@code CLUSTER}. */
    public static final String CLUSTER_NAME = "kafka-cluster";

    private final int operations;

    ResourceType(AclOperation... operations) {
        this.operations = Arrays.stream(operations).mapToInt(AclOperation::bit).sum();
    }

    /** The bits of those that mean something for this type. */
    public int operations() {
        return operations;
    }
}
