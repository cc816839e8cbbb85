package spool.config;

import static spool.config.ValueType.intBetween;

import java.util.List;

/** A node's settings for ACLs and quotas. */
public final class AccessSettings {
    public static final Setting<String> AUTHORIZER_CLASS_NAME = new Setting<>(
            "authorizer.class.name",
            ValueType.oneOf("org.apache.kafka.metadata.authorizer.StandardAuthorizer", ""),
            "",
            "Kafka's name for its own authorizer switches ACLs on. No class is loaded.");
    public static final Setting<String> SUPER_USERS = new Setting<>(
            "super.users",
            ValueType.TEXT,
            "",
            "Principals that no ACL binds, with semicolons between. A cluster's nodes belong here.");
    public static final Setting<Boolean> ALLOW_EVERYONE_IF_NO_ACL_FOUND = new Setting<>(
            "allow.everyone.if.no.acl.found",
            ValueType.BOOLEAN,
            "false",
            "Whether a resource that no ACL covers is open to everyone.");
    public static final Setting<Integer> QUOTA_WINDOW_NUM = new Setting<>(
            "quota.window.num",
            intBetween(1, 3600),
            "11",
            "A client may save up its quota for one window less than this many, and spend it in a burst.");
    public static final Setting<Integer> QUOTA_WINDOW_SIZE_SECONDS = new Setting<>(
            "quota.window.size.seconds", intBetween(1, 3600), "1", "The length of each of those windows.");

    static final List<Setting<?>> ALL = List.of(
            AUTHORIZER_CLASS_NAME,
            SUPER_USERS,
            ALLOW_EVERYONE_IF_NO_ACL_FOUND,
            QUOTA_WINDOW_NUM,
            QUOTA_WINDOW_SIZE_SECONDS);

    private AccessSettings() {}
}
