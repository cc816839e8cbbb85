package spool.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import spool.net.AuthenticationException;
import spool.net.Login;

/** The caller's side of {@link ScramServer}. It believes the server only once that has proved the password too. */
final class ScramClient implements Login.Attempt {
    private static final String HEADER = "n,,";

    private final SaslClient client;
    private final Mechanism mechanism;
    private final String nonce;
    private final String opening;
    private boolean hasOpened;
    private byte[] serversProof; // Null until ours is sent.

    ScramClient(SaslClient client, Mechanism mechanism, String user, String nonce) {
        this.client = client;
        this.mechanism = mechanism;
        this.nonce = nonce;
        this.opening = "n=" + Scram.escape(user) + ",r=" + nonce;
    }

    @Override
    public byte[] respond(byte[] challenge) throws AuthenticationException {
        if (!hasOpened) {
            hasOpened = true;
            return (HEADER + opening).getBytes(UTF_8);
        }
        String message = new String(challenge, UTF_8);
        if (serversProof == null) return prove(message).getBytes(UTF_8);
        if (!MessageDigest.isEqual(Scram.decode(Scram.attribute(message.split(","), 0, "v")), serversProof)) {
            throw new AuthenticationException("the server does not know the password");
        }
        return null;
    }

    private String prove(String challenge) throws AuthenticationException {
        String[] parts = challenge.split(",");
        String fullNonce = Scram.attribute(parts, 0, "r");
        byte[] salt = Scram.decode(Scram.attribute(parts, 1, "s"));
        Integer iterations = Scram.iterations(Scram.attribute(parts, 2, "i"));
        if (!fullNonce.startsWith(nonce)) throw new AuthenticationException("the server answered another exchange");
        if (iterations == null) throw new AuthenticationException("the server asks for too few or too many iterations");

        SaltedPassword salted = client.saltedWith(salt, iterations);
        ScramCredential credential = salted.toCredential();
        String answer = "c=" + Scram.encode(HEADER.getBytes(UTF_8)) + ",r=" + fullNonce;
        String transcript = opening + "," + challenge + "," + answer;
        serversProof = Scram.sign(mechanism, credential.serverKey(), transcript);
        byte[] signature = Scram.sign(mechanism, credential.storedKey(), transcript);
        return answer + ",p=" + Scram.encode(Scram.xor(Scram.clientKey(mechanism, salted.bytes()), signature));
    }
}
