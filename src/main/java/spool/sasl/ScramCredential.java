package spool.sasl;

/** What a server keeps of a password: enough to check a proof of it, and too little to make one. */
public record ScramCredential(Mechanism mechanism, int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
    /** Where a listener finds its users. */
    public interface Lookup {
        /** Null if the user has no password for that mechanism. */
        ScramCredential find(String user, Mechanism mechanism);
    }

    public static ScramCredential of(Mechanism mechanism, int iterations, byte[] salt, byte[] saltedPassword) {
        return new ScramCredential(
                mechanism,
                iterations,
                salt,
                mechanism.hash(Scram.clientKey(mechanism, saltedPassword)),
                Scram.sign(mechanism, saltedPassword, "Server Key"));
    }
}
