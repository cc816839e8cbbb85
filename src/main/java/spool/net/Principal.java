package spool.net;

/** Who a connection has proved itself to be. It prints as Kafka's ACLs name it: {@code User:alice}. */
public record Principal(String name) {
    /** Whoever has neither logged in nor shown a certificate. */
    public static final Principal ANONYMOUS = new Principal("ANONYMOUS");

    @Override
    public String toString() {
        return "User:" + name;
    }
}
