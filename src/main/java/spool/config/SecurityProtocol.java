package spool.config;

/** Whether a connection is encrypted, and whether it starts with a login. */
public enum SecurityProtocol {
    PLAINTEXT,
    SSL,
    SASL_PLAINTEXT,
    SASL_SSL;

    /** In either case. Null if there is none of that name. */
    public static SecurityProtocol named(String name) {
        for (SecurityProtocol protocol : values()) {
            if (protocol.name().equalsIgnoreCase(name.strip())) return protocol;
        }
        return null;
    }

    public boolean hasTls() {
        return this == SSL || this == SASL_SSL;
    }

    public boolean hasSasl() {
        return this == SASL_PLAINTEXT || this == SASL_SSL;
    }
}
