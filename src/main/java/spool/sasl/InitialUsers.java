package spool.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.random.RandomGenerator;
import spool.config.BrokerConfig;
import spool.config.SecuritySettings;
import spool.runtime.Disk;
import spool.runtime.Refusal;
import spool.runtime.World;

/**
 * The users that a cluster starts with, since nobody could log in to add the first. They come from {@code
 * sasl.scram.initial.users}, and from the file that {@code kafka-storage.sh format --add-scram} leaves.
 */
public final class InitialUsers {
    private static final String FILE_NAME = "initial-users";

    /**
     * A line of the file is the user's name and the parts of a credential, with Base64 for whatever is not a number.
     */
    public record User(String name, ScramCredential credential) {}

    private InitialUsers() {}

    /** Throws a {@link Refusal} if the setting or the file is wrong. */
    public static List<User> read(World world, BrokerConfig config) {
        var users = new ArrayList<User>();
        Path file = config.metadataLogDir().resolve(FILE_NAME);
        if (world.disk().exists(file)) {
            for (String line : new String(world.disk().readAll(file), UTF_8).split("\n")) users.add(parse(line, file));
        }
        String text = config.get(SecuritySettings.INITIAL_USERS);
        if (text != null) users.addAll(parse(text, SecuritySettings.INITIAL_USERS.name(), world.newSecretRandom()));
        return users;
    }

    /** @param source the setting or flag that gave the text, for a {@link Refusal} to name */
    public static List<User> parse(String text, String source, RandomGenerator secrets) {
        try {
            return SaltedPassword.parse(text, null, secrets).stream()
                    .map(password -> new User(password.user(), password.toCredential()))
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new Refusal("Invalid value for " + source + ": " + e.getMessage(), e);
        }
    }

    public static void save(Disk disk, Path metadataDirectory, List<User> users) {
        var text = new StringBuilder();
        for (User user : users) {
            ScramCredential credential = user.credential();
            text.append(credential.mechanism().id()).append(' ').append(credential.iterations());
            for (byte[] part : List.of(
                    user.name().getBytes(UTF_8), credential.salt(), credential.storedKey(), credential.serverKey())) {
                text.append(' ').append(Scram.encode(part));
            }
            text.append('\n');
        }
        disk.replace(metadataDirectory.resolve(FILE_NAME), text.toString().getBytes(UTF_8));
    }

    private static User parse(String line, Path file) {
        if (!line.matches("[12] \\d{1,5}( (?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?){4}")) {
            throw new Refusal(file + " is damaged");
        }
        String[] parts = line.split(" ", -1);
        Base64.Decoder base64 = Base64.getDecoder();
        return new User(
                new String(base64.decode(parts[2]), UTF_8),
                new ScramCredential(
                        Mechanism.scramWithId(Integer.parseInt(parts[0])),
                        Integer.parseInt(parts[1]),
                        base64.decode(parts[3]),
                        base64.decode(parts[4]),
                        base64.decode(parts[5])));
    }
}
