package spool.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.random.RandomGenerator;
import javax.crypto.Mac;
import spool.net.AuthenticationException;

/** The arithmetic and the spelling that SCRAM's two sides share (RFC 5802). */
public final class Scram {
    public static final int MIN_ITERATIONS = 4096;
    public static final int MAX_ITERATIONS = 16_384;
    public static final int MAX_SALT_BYTES = 1024;

    static final int RANDOM_BYTES = 24;

    private Scram() {}

    /** PBKDF2, for one block. As in Kafka, the password is taken as it is typed, with no normalising. */
    public static byte[] saltedPassword(Mechanism mechanism, String password, byte[] salt, int iterations) {
        Mac mac = mechanism.hmac(password.getBytes(UTF_8));
        mac.update(salt);
        byte[] round = mac.doFinal(new byte[] {0, 0, 0, 1});
        byte[] sum = round;
        for (int i = 1; i < iterations; i++) {
            round = mac.doFinal(round);
            sum = xor(sum, round);
        }
        return sum;
    }

    /** Null unless it is a count within the limits. */
    static Integer iterations(String text) {
        int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        return count >= MIN_ITERATIONS && count <= MAX_ITERATIONS ? count : null;
    }

    /** For a salt or a nonce. */
    static byte[] randomBytes(RandomGenerator secrets) {
        var bytes = new byte[RANDOM_BYTES];
        secrets.nextBytes(bytes);
        return bytes;
    }

    static byte[] clientKey(Mechanism mechanism, byte[] saltedPassword) {
        return sign(mechanism, saltedPassword, "Client Key");
    }

    static byte[] sign(Mechanism mechanism, byte[] key, String text) {
        return mechanism.hmac(key).doFinal(text.getBytes(UTF_8));
    }

    static byte[] xor(byte[] left, byte[] right) {
        var result = new byte[left.length];
        for (int i = 0; i < result.length; i++) result[i] = (byte) (left[i] ^ right[i]);
        return result;
    }

    /** The value of {@code name=value} in that place of a message. */
    static String attribute(String[] message, int index, String name) throws AuthenticationException {
        if (index < 0 || index >= message.length || !message[index].startsWith(name + "=")) throw malformed();
        return message[index].substring(name.length() + 1);
    }

    static AuthenticationException malformed() {
        return new AuthenticationException("a message is not SCRAM's");
    }

    static String escape(String user) {
        return user.replace("=", "=3D").replace(",", "=2C");
    }

    static String unescape(String name) throws AuthenticationException {
        String user = name.replace("=2C", ",").replace("=3D", "=");
        if (user.isEmpty() || !escape(user).equals(name)) throw malformed();
        return user;
    }

    static String encode(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    static byte[] decode(String text) throws AuthenticationException {
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw malformed();
        }
    }
}
