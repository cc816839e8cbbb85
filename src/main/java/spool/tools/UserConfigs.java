package spool.tools;

import java.security.SecureRandom;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import spool.client.UserAdmin;
import spool.protocol.DescribeUserScramCredentials.UserResult;
import spool.runtime.Refusal;
import spool.sasl.Mechanism;
import spool.sasl.SaltedPassword;

/** The part of {@code kafka-configs.sh} that is about users and their SCRAM passwords. */
final class UserConfigs {
    private UserConfigs() {}

    /** @param user null for all */
    static Consumer<Session> describe(String user, Terminal terminal) {
        return session -> {
            var admin = new UserAdmin(session.admin().calls());
            for (UserResult result : session.call(() -> admin.describe(user == null ? List.of() : List.of(user)))) {
                String credentials = result.credentialInfos().stream()
                        .map(info -> Mechanism.scramWithId(info.mechanism()) + "=iterations=" + info.iterations())
                        .collect(Collectors.joining(", "));
                terminal.println(
                        "SCRAM credential configs for user-principal '" + result.user() + "' are " + credentials);
            }
        };
    }

    /**
     * Everything is checked before anything is changed. A request can make one change to a user, so each has its own.
     */
    static Consumer<Session> alter(String user, String toSet, List<String> toDelete, Terminal terminal) {
        List<SaltedPassword> passwords;
        try {
            passwords = SaltedPassword.parse(toSet, user, new SecureRandom());
        } catch (IllegalArgumentException e) {
            throw new Refusal("Can't set the password: " + e.getMessage(), e);
        }
        List<Mechanism> mechanisms =
                toDelete.stream().map(UserConfigs::mechanism).toList();
        return session -> {
            var admin = new UserAdmin(session.admin().calls());
            for (Mechanism mechanism : mechanisms) session.call(() -> admin.delete(user, mechanism));
            for (SaltedPassword password : passwords) session.call(() -> admin.set(password));
            terminal.println("Completed updating config for user " + user + ".");
        };
    }

    private static Mechanism mechanism(String name) {
        Mechanism mechanism = Mechanism.named(name);
        if (mechanism == null || mechanism == Mechanism.PLAIN) {
            throw new Refusal("A user has only SCRAM-SHA-256 and SCRAM-SHA-512 to delete");
        }
        return mechanism;
    }
}
