package spool.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import spool.runtime.Refusal;

/** Judges the names in a node's settings that Spool does not declare. */
final class UnusedSettings {
    /** Each names code that would refuse something. Running without it would allow what its owner meant to forbid. */
    private static final List<String> GUARDS = List.of(
            "create.topic.policy.class.name",
            "alter.config.policy.class.name",
            "config.providers",
            "delegation.token.secret.key",
            "sasl.client.callback.handler.class",
            "sasl.login.callback.handler.class",
            "sasl.login.class",
            "sasl.server.callback.handler.class",
            "security.providers",
            "ssl.engine.factory.class",
            "ssl.provider");

    private static final String USUAL_PRINCIPAL_BUILDER =
            "org.apache.kafka.common.security.authenticator.DefaultKafkaPrincipalBuilder";

    private UnusedSettings() {}

    /** Returns the names that are harmless to ignore, and refuses any other. */
    static List<String> check(Map<String, String> given, Set<String> declared) {
        var unused = new ArrayList<>(given.keySet());
        unused.removeAll(declared);
        if (unused.isEmpty()) return unused;
        List<String> kafkaNames = kafkaNames();
        for (Map.Entry<String, String> setting : given.entrySet()) {
            refuseIfCutShort(setting.getKey(), setting.getValue());
        }
        for (String name : List.copyOf(unused)) {
            String bare = withoutListener(name);
            // No value is quoted, since it may be a secret.
            if (asksForProtection(bare, given.get(name))) {
                throw new Refusal(name + " is not supported, and is unsafe to ignore");
            }
            if (!bare.equals(name) && isOfAListener(bare)) {
                unused.remove(name);
            } else if (!kafkaNames.contains(bare) && !declared.contains(bare)) {
                refuseIfMisspelt(bare, declared, kafkaNames);
            }
        }
        return unused;
    }

    /** Its later lines would be taken for names, and so a private key would be logged. */
    private static void refuseIfCutShort(String name, String value) {
        if (value.lastIndexOf("-----BEGIN") > value.lastIndexOf("-----END")) {
            throw new Refusal(name + " is cut short: end each of its lines but the last with a backslash");
        }
    }

    /** Takes off {@code listener.name.<name>.}, and a mechanism's name if one follows. */
    private static String withoutListener(String name) {
        if (!name.startsWith(SecurityConfig.LISTENER_PREFIX)) return name;
        String bare = name.replaceFirst(
                "^listener\\.name\\.[^.]+\\.((plain|scram-sha-256|scram-sha-512|gssapi|oauthbearer)\\.)?", "");
        String prefix = name.substring(0, name.length() - bare.length());
        if (!prefix.equals(prefix.toLowerCase(Locale.ROOT))) throw new Refusal(name + " must be in lower case");
        return bare;
    }

    private static boolean isOfAListener(String name) {
        return SecuritySettings.OF_A_LISTENER.stream()
                .anyMatch(setting -> setting.name().equals(name));
    }

    static boolean isKafkas(String name) {
        return name.startsWith(SecurityConfig.LISTENER_PREFIX) || kafkaNames().contains(name);
    }

    private static boolean asksForProtection(String name, String value) {
        return switch (name) {
            case "principal.builder.class" -> !value.isEmpty() && !value.equals(USUAL_PRINCIPAL_BUILDER);
            case "remote.log.storage.system.enable" -> value.equalsIgnoreCase("true");
            default -> GUARDS.contains(name) && !value.isEmpty();
        };
    }

    private static void refuseIfMisspelt(String name, Set<String> declared, List<String> kafkaNames) {
        if (name.chars().anyMatch(Character::isISOControl)) throw new Refusal("The settings are not UTF-8 text");
        TopicSetting<?> forTopics = TopicSettings.all().get(name);
        Optional<String> meant = forTopics != null && !forTopics.synonyms().isEmpty()
                ? Optional.of(forTopics.synonyms().get(0).name())
                : Spelling.nearest(name, declared).or(() -> Spelling.nearest(name, kafkaNames));
        if (meant.isPresent()) throw new Refusal("Unknown setting " + name + "; did you mean " + meant.get() + "?");
    }

    private static List<String> kafkaNames() {
        try (InputStream names = UnusedSettings.class.getResourceAsStream("kafka-setting-names.txt")) {
            return List.of(new String(names.readAllBytes(), UTF_8).split("\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
