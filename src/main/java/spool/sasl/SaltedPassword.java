package spool.sasl;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.random.RandomGenerator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import spool.net.AuthenticationException;

/** A user's new password, in the form in which it is handed to a cluster. It is as secret as the password itself. */
public record SaltedPassword(String user, Mechanism mechanism, int iterations, byte[] salt, byte[] bytes) {
    private static final Pattern ENTRY =
            Pattern.compile("\\G\\s*([\\w-]+)\\s*=\\s*\\[((?:\"[^\"]*\"|[^]\"])*+)]\\s*,?\\s*");
    private static final Pattern FIELD = Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:\"([^\"]*)\"\\s*|([^,]*))(?:,|$)");
    private static final List<String> FIELDS = List.of("name", "password", "iterations", "salt", "saltedpassword");

    /**
     * Reads any number of {@code SCRAM-SHA-256=[name=alice,password=secret]}, as Kafka's tools take them. Throws {@link
     * IllegalArgumentException}, whose message quotes nothing.
     *
     * @param user null if each entry has to name its own
     */
    public static List<SaltedPassword> parse(String text, String user, RandomGenerator secrets) {
        var all = new ArrayList<SaltedPassword>();
        Matcher entry = ENTRY.matcher(text);
        for (int end = 0; end < text.length(); end = entry.end()) {
            Mechanism mechanism = entry.find() ? Mechanism.named(entry.group(1)) : null;
            require(
                    mechanism != null && mechanism != Mechanism.PLAIN,
                    "each entry must be SCRAM-SHA-256=[...] or SCRAM-SHA-512=[...]");
            all.add(of(mechanism, fields(entry.group(2)), user, secrets));
        }
        return all;
    }

    private static Map<String, String> fields(String text) {
        var fields = new HashMap<String, String>();
        Matcher field = FIELD.matcher(text);
        for (int end = 0; end < text.length(); end = field.end()) {
            require(
                    field.find() && FIELDS.contains(field.group(1)),
                    "an entry may have " + String.join(", ", FIELDS) + "; quote a value that has a comma");
            fields.put(field.group(1), Objects.requireNonNullElse(field.group(2), field.group(3)));
        }
        return fields;
    }

    private static SaltedPassword of(
            Mechanism mechanism, Map<String, String> fields, String givenUser, RandomGenerator secrets) {
        String user = givenUser != null ? givenUser : fields.getOrDefault("name", "");
        require(!user.isEmpty(), "an entry has no name");
        Integer iterations =
                Scram.iterations(fields.getOrDefault("iterations", Integer.toString(Scram.MIN_ITERATIONS)));
        require(iterations != null, "iterations must be from " + Scram.MIN_ITERATIONS + " to " + Scram.MAX_ITERATIONS);
        byte[] salt = fields.containsKey("salt") ? base64(fields, "salt") : Scram.randomBytes(secrets);
        if (fields.containsKey("saltedpassword")) {
            require(fields.containsKey("salt"), "saltedpassword needs its salt");
            return new SaltedPassword(user, mechanism, iterations, salt, base64(fields, "saltedpassword"));
        }
        String password = fields.getOrDefault("password", "");
        require(!password.isEmpty(), "an entry has no password");
        return new SaltedPassword(
                user, mechanism, iterations, salt, Scram.saltedPassword(mechanism, password, salt, iterations));
    }

    private static byte[] base64(Map<String, String> fields, String name) {
        try {
            byte[] bytes = Scram.decode(fields.get(name));
            require(bytes.length > 0, name + " is empty");
            return bytes;
        } catch (AuthenticationException e) {
            throw new IllegalArgumentException(name + " must be in Base64", e);
        }
    }

    private static void require(boolean condition, String problem) {
        if (!condition) throw new IllegalArgumentException(problem);
    }

    public ScramCredential toCredential() {
        return ScramCredential.of(mechanism, iterations, salt, bytes);
    }
}
