package spool.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Map;
import spool.net.AuthenticationException;
import spool.net.Principal;

/** PLAIN (RFC 4616): one token, which holds the password itself. */
final class PlainServer implements Verifier {
    private final Map<String, String> passwords;
    private Principal principal;

    PlainServer(Map<String, String> passwords) {
        this.passwords = passwords;
    }

    @Override
    public byte[] evaluate(byte[] token) throws AuthenticationException {
        String[] parts = new String(token, UTF_8).split("\0", 4);
        if (parts.length != 3) throw new AuthenticationException("a message is not PLAIN's");
        String actingFor = parts[0];
        String user = parts[1];
        String password = parts[2];
        boolean matches = MessageDigest.isEqual(digest(password), digest(passwords.getOrDefault(user, "")));
        if (!matches || password.isEmpty()) throw Verifier.wrongPassword();
        if (!actingFor.isEmpty() && !actingFor.equals(user)) throw Verifier.actsForAnother();
        principal = new Principal(user);
        return new byte[0];
    }

    /** Digests have one length, so comparing them takes the same time whatever the passwords. */
    private static byte[] digest(String password) {
        return Mechanism.SCRAM_SHA_256.hash(password.getBytes(UTF_8));
    }

    @Override
    public Principal principal() {
        return principal;
    }
}
