package spool.protocol;

import java.util.Optional;

/** What IncrementalAlterConfigs can do to a setting, in the order of their numbers on the wire. */
public enum ConfigOperation {
    SET,
    DELETE,
    /** Adds items to a list. */
    APPEND,
    SUBTRACT;

    public static Optional<ConfigOperation> withId(int id) {
        return id >= 0 && id < values().length ? Optional.of(values()[id]) : Optional.empty();
    }
}
