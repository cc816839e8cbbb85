package spool.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import spool.runtime.Refusal;

/** Judges the names in a node's settings that Spool does not declare. */
final class UnusedSettings {
    /** Each names code that would refuse something. Running without it would allow what its owner meant to forbid. */
    private static final List<String> GUARDS = List.of(
            "authorizer.class.name",
            "create.topic.policy.class.name",
            "alter.config.policy.class.name",
            "config.providers");

    private UnusedSettings() {}

    /** Returns the names that are harmless to ignore, and refuses any other. */
    static List<String> check(Map<String, String> given, Set<String> declared) {
        var unused = new ArrayList<>(given.keySet());
        unused.removeAll(declared);
        if (unused.isEmpty()) return unused;
        List<String> kafkaNames = kafkaNames();
        for (String name : unused) {
            String value = given.get(name);
            if (asksForProtection(name, value)) {

                throw new Refusal(name + "=" + value + " is not supported, and is unsafe to ignore");
            }
            if (!kafkaNames.contains(name)) refuseIfMisspelt(name, declared, kafkaNames);
        }
        return unused;
    }

    static boolean isKafkas(String name) {
        return name.startsWith("listener.name.") || kafkaNames().contains(name);
    }

    private static boolean asksForProtection(String name, String value) {
        return switch (name) {
            case "security.inter.broker.protocol" -> !value.equalsIgnoreCase("PLAINTEXT");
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
