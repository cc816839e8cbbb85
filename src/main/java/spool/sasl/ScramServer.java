package spool.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import spool.net.AuthenticationException;
import spool.net.Principal;

/**
 * SCRAM (RFC 5802): the caller names a user, is given a salt and a nonce, and proves the password without sending it.
 */
final class ScramServer implements Verifier {
    /** A message has a few, and splitting must not make an object of each comma in a large one. */
    private static final int MAX_ATTRIBUTES = 32;

    private final Mechanism mechanism;
    private final ScramCredential.Lookup users;
    private final String ownNonce;
    private Challenge challenge; // Null until the first token.
    private Principal principal;

    /** @param transcript the messages so far, which both sides sign */
    private record Challenge(
            String user, ScramCredential credential, String header, String callersNonce, String transcript) {}

    /** @param users must have an answer for every name: see {@link SaslServer} */
    ScramServer(Mechanism mechanism, ScramCredential.Lookup users, String ownNonce) {
        this.mechanism = mechanism;
        this.users = users;
        this.ownNonce = ownNonce;
    }

    @Override
    public byte[] evaluate(byte[] token) throws AuthenticationException {
        String message = new String(token, UTF_8);
        return (challenge == null ? challenge(message) : verify(message)).getBytes(UTF_8);
    }

    /** {@code n,[a=user],n=user,r=nonce[,extensions]} */
    private String challenge(String message) throws AuthenticationException {
        String[] parts = message.split(",", MAX_ATTRIBUTES);
        String name = Scram.attribute(parts, 2, "n");
        String nonce = Scram.attribute(parts, 3, "r");
        if (nonce.isEmpty()) throw Scram.malformed();
        if (!parts[0].equals("n") && !parts[0].equals("y")) {
            throw new AuthenticationException("channel binding is not supported");
        }
        if (!parts[1].isEmpty() && !parts[1].equals("a=" + name)) throw Verifier.actsForAnother();
        if (List.of(parts).contains("tokenauth=true")) {
            throw new AuthenticationException("delegation tokens are not supported");
        }
        String user = Scram.unescape(name);
        ScramCredential credential = users.find(user, mechanism);
        String header = parts[0] + "," + parts[1] + ",";
        String answer =
                "r=" + nonce + ownNonce + ",s=" + Scram.encode(credential.salt()) + ",i=" + credential.iterations();
        challenge = new Challenge(user, credential, header, nonce, message.substring(header.length()) + "," + answer);
        return answer;
    }

    /** {@code c=header,r=nonce[,extensions],p=proof} */
    private String verify(String message) throws AuthenticationException {
        String[] parts = message.split(",", MAX_ATTRIBUTES);
        byte[] header = Scram.decode(Scram.attribute(parts, 0, "c"));
        byte[] nonce = Scram.attribute(parts, 1, "r").getBytes(UTF_8);
        byte[] proof = Scram.decode(Scram.attribute(parts, parts.length - 1, "p"));
        String fullNonce = challenge.callersNonce + ownNonce;
        // librdkafka before 2.6.1, and so most copies of kcat, puts its own nonce in front once more.
        boolean isOurNonce = isSame(nonce, fullNonce) || isSame(nonce, challenge.callersNonce + fullNonce);
        if (!isOurNonce || !isSame(header, challenge.header)) {
            throw new AuthenticationException("the proof is for another exchange");
        }

        ScramCredential credential = challenge.credential;
        String transcript = challenge.transcript + "," + message.substring(0, message.lastIndexOf(','));
        byte[] signature = Scram.sign(mechanism, credential.storedKey(), transcript);
        if (proof.length != signature.length
                || !MessageDigest.isEqual(mechanism.hash(Scram.xor(proof, signature)), credential.storedKey())) {
            throw Verifier.wrongPassword();
        }
        principal = new Principal(challenge.user);
        return "v=" + Scram.encode(Scram.sign(mechanism, credential.serverKey(), transcript));
    }

    private static boolean isSame(byte[] given, String expected) {
        return MessageDigest.isEqual(given, expected.getBytes(UTF_8));
    }

    @Override
    public Principal principal() {
        return principal;
    }
}
