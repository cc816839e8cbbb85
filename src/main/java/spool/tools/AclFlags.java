package spool.tools;

import static spool.metadata.AclOperation.CREATE;
import static spool.metadata.AclOperation.DESCRIBE;
import static spool.metadata.AclOperation.IDEMPOTENT_WRITE;
import static spool.metadata.AclOperation.READ;
import static spool.metadata.AclOperation.WRITE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import spool.metadata.Acl;
import spool.metadata.Acl.Permission;
import spool.metadata.AclOperation;
import spool.metadata.ResourcePattern;
import spool.metadata.ResourcePattern.Kind;
import spool.metadata.ResourceType;
import spool.runtime.Refusal;

/** The flags by which {@code kafka-acls.sh} spells out ACLs: each resource, with each principal, host and operation. */
record AclFlags(Arguments arguments) {
    private static final Flag TOPIC =
            Flag.of("topic", "name", "A topic, or * for all.").repeatable();
    private static final Flag GROUP =
            Flag.of("group", "id", "A group, or * for all.").repeatable();
    private static final Flag TRANSACTIONAL_ID = Flag.of("transactional-id", "id", "A transactional id, or * for all.")
            .repeatable();
    private static final Flag USER =
            Flag.of("user-principal", "User:name", "A user, as a resource.").repeatable();
    private static final Flag CLUSTER = Flag.of("cluster", "The cluster itself.");
    private static final Flag PATTERN_TYPE = Flag.of(
            "resource-pattern-type",
            "type",
            "literal (the default) or prefixed. To list or remove, also any or match.");
    private static final Flag ALLOW = Flag.of("allow-principal", "User:name", "Who is allowed, or User:* for all.")
            .repeatable();
    private static final Flag DENY =
            Flag.of("deny-principal", "User:name", "Who is denied.").repeatable();
    private static final Flag ALLOW_HOST = Flag.of(
                    "allow-host", "address", "From where they are allowed. By default, anywhere.")
            .repeatable();
    private static final Flag DENY_HOST = Flag.of(
                    "deny-host", "address", "From where they are denied. By default, anywhere.")
            .repeatable();
    private static final Flag OPERATION = Flag.of(
                    "operation", "name", "Such as Read, Write or DescribeConfigs. By default, All.")
            .repeatable();
    private static final Flag PRODUCER =
            Flag.of("producer", "Write and Describe on the topics and transactional ids, and Create on the topics.");
    private static final Flag CONSUMER =
            Flag.of("consumer", "Read and Describe on the topics, and Read on the groups.");
    private static final Flag IDEMPOTENT =
            Flag.of("idempotent", "With --producer, IdempotentWrite on the cluster too.");

    static final List<Flag> ALL = List.of(
            TOPIC,
            GROUP,
            TRANSACTIONAL_ID,
            USER,
            CLUSTER,
            PATTERN_TYPE,
            ALLOW,
            DENY,
            ALLOW_HOST,
            DENY_HOST,
            OPERATION,
            PRODUCER,
            CONSUMER,
            IDEMPOTENT);

    AclFlags {
        arguments.forbid(OPERATION, PRODUCER, CONSUMER);
        arguments.forbid(DENY, PRODUCER, CONSUMER);
        for (List<Flag> need : List.of(
                List.of(PRODUCER, TOPIC),
                List.of(CONSUMER, TOPIC),
                List.of(CONSUMER, GROUP),
                List.of(IDEMPOTENT, PRODUCER),
                List.of(ALLOW_HOST, ALLOW),
                List.of(DENY_HOST, DENY))) {
            if (arguments.has(need.get(0)) && !arguments.has(need.get(1))) {
                throw new Refusal(need.get(0) + " needs " + need.get(1));
            }
        }
        // Ignored, it would make --remove take every ACL of the resource.
        for (Flag narrowing : List.of(OPERATION, PRODUCER, CONSUMER)) {
            if (arguments.has(narrowing) && !arguments.has(ALLOW) && !arguments.has(DENY)) {
                throw new Refusal(narrowing + " needs " + ALLOW + " or " + DENY);
            }
        }
    }

    List<ResourcePattern> patterns() {
        Kind kind = arguments.has(PATTERN_TYPE)
                ? named(Kind.values(), PATTERN_TYPE, arguments.text(PATTERN_TYPE))
                : Kind.LITERAL;
        var patterns = new ArrayList<ResourcePattern>();
        BiConsumer<Flag, ResourceType> add = (flag, type) ->
                arguments.texts(flag).forEach(name -> patterns.add(new ResourcePattern(type, kind, name)));
        add.accept(TOPIC, ResourceType.TOPIC);
        add.accept(GROUP, ResourceType.GROUP);
        add.accept(TRANSACTIONAL_ID, ResourceType.TRANSACTIONAL_ID);
        add.accept(USER, ResourceType.USER);
        if (arguments.has(CLUSTER) || arguments.has(IDEMPOTENT)) {
            patterns.add(new ResourcePattern(ResourceType.CLUSTER, Kind.LITERAL, ResourceType.CLUSTER_NAME));
        }
        return patterns;
    }

    List<Acl> acls() {
        var acls = new ArrayList<Acl>();
        for (ResourcePattern pattern : patterns()) {
            addTo(acls, pattern, ALLOW, ALLOW_HOST);
            addTo(acls, pattern, DENY, DENY_HOST);
        }
        return acls;
    }

    private void addTo(List<Acl> acls, ResourcePattern pattern, Flag principals, Flag hosts) {
        for (String principal : arguments.texts(principals)) {
            for (String host : arguments.has(hosts) ? arguments.texts(hosts) : List.of(Acl.WILDCARD)) {
                for (AclOperation operation : operationsOn(pattern.type())) {
                    acls.add(new Acl(
                            pattern,
                            principal,
                            host,
                            operation,
                            principals == ALLOW ? Permission.ALLOW : Permission.DENY));
                }
            }
        }
    }

    private Set<AclOperation> operationsOn(ResourceType type) {
        var operations = EnumSet.noneOf(AclOperation.class);
        if (arguments.has(PRODUCER) && type == ResourceType.TOPIC) operations.addAll(List.of(WRITE, DESCRIBE, CREATE));
        if (arguments.has(PRODUCER) && type == ResourceType.TRANSACTIONAL_ID) {
            operations.addAll(List.of(WRITE, DESCRIBE));
        }
        if (arguments.has(IDEMPOTENT) && type == ResourceType.CLUSTER) operations.add(IDEMPOTENT_WRITE);
        if (arguments.has(CONSUMER) && type == ResourceType.TOPIC) operations.addAll(List.of(READ, DESCRIBE));
        if (arguments.has(CONSUMER) && type == ResourceType.GROUP) operations.add(READ);
        for (String word : arguments.texts(OPERATION)) {
            AclOperation operation = named(AclOperation.values(), OPERATION, word);
            if (operation != AclOperation.ALL && (type.operations() & operation.bit()) == 0) {
                throw new Refusal("A " + type + " has no operation " + word);
            }
            operations.add(operation);
        }
        if (!operations.isEmpty()) return operations;
        if (arguments.has(PRODUCER) || arguments.has(CONSUMER)) throw new Refusal("That role has no use for a " + type);
        return Set.of(AclOperation.ALL);
    }

    /** The first value is always UNKNOWN. */
    private static <E extends Enum<E>> E named(E[] values, Flag flag, String word) {
        return Arrays.stream(values)
                .skip(1)
                .filter(value -> value.name().replace("_", "").equalsIgnoreCase(word.replace("_", "")))
                .findFirst()
                .orElseThrow(() -> new Refusal(flag + " can't be '" + word + "'"));
    }
}
