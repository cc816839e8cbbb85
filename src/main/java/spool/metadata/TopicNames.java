package spool.metadata;

import java.util.Optional;

/**
 * What a topic may be called. A name becomes a directory's, so these rules also keep clients inside the log directory.
 */
public final class TopicNames {
    public static final String CONSUMER_OFFSETS = "__consumer_offsets";
    public static final String TRANSACTION_STATE = "__transaction_state";
    public static final String SHARE_GROUP_STATE = "__share_group_state";

    /** With a dash and five digits, the longest name that file systems allow. */
    private static final int MAX_LENGTH = 249;

    private TopicNames() {}

    public static boolean isInternal(String name) {
        return name.equals(CONSUMER_OFFSETS) || name.equals(TRANSACTION_STATE) || name.equals(SHARE_GROUP_STATE);
    }

    /** Says why a name is not allowed, if it is not. */
    public static Optional<String> faultIn(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..")) {
            return Optional.of("A topic can't be named '" + name + "'");
        }
        if (name.length() > MAX_LENGTH) {
            return Optional.of("A topic's name can have at most " + MAX_LENGTH + " characters");
        }
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c >= 128 || !(Character.isLetterOrDigit(c) || c == '.' || c == '_' || c == '-')) {
                return Optional.of(
                        "The topic name '" + name + "' has a character other than a-z, A-Z, 0-9, '.', '_' and '-'");
            }
        }
        return Optional.empty();
    }

    /**
     * Kafka's metrics can't tell '.' from '_', so it refuses names that differ only there. Mirrors rely on the same
     * rule.
     */
    public static String collisionKey(String name) {
        return name.replace('.', '_');
    }
}
