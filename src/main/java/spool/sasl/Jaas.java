package spool.sasl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import spool.config.SecurityConfig;
import spool.config.SecuritySettings;
import spool.runtime.Disk;
import spool.runtime.Refusal;

/**
 * Reads the options of a login module, from {@code sasl.jaas.config} or else from the JAAS file that the JVM was given.
 * The module's name is only checked: no class is loaded. Its refusals quote nothing, since any word may be a password.
 */
final class Jaas {
    private static final String FILE_PROPERTY = "java.security.auth.login.config";
    private static final String GAP = "(?:\\s++|//[^\\n]*+|/\\*(?s:.*?)\\*/)*+";
    private static final String WORD = "[^\\s=;{}\"']++";
    private static final Pattern TOKEN =
            Pattern.compile("\\G" + GAP + "(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'([^']*+)'|(" + WORD + ")|([=;{}])|\\z)");

    /** @param isMark whether it is punctuation, which a quoted value may look like */
    private record Token(String text, boolean isMark) {}

    private record Module(String name, Map<String, String> options) {}

    private final SecurityConfig config;
    private final Deque<Token> tokens = new ArrayDeque<>();

    private Jaas(SecurityConfig config, String text) {
        this.config = config;
        Matcher token = TOKEN.matcher(text);
        for (int end = 0; end < text.length(); end = token.end()) {
            if (!token.find()) throw malformed();
            if (token.group(1) != null) tokens.add(new Token(token.group(1).replaceAll("\\\\(.)", "$1"), false));
            if (token.group(2) != null) tokens.add(new Token(token.group(2), false));
            if (token.group(3) != null) tokens.add(new Token(token.group(3), false));
            if (token.group(4) != null) tokens.add(new Token(token.group(4), true));
        }
    }

    /** Empty if nothing is given for the mechanism. */
    static Map<String, String> options(SecurityConfig config, Mechanism mechanism, Disk disk) {
        String text = config.get(SecuritySettings.JAAS_CONFIG, mechanism.toString());
        List<Module> modules = text != null ? new Jaas(config, text).modules() : modulesInFile(config, disk);
        String wanted = mechanism == Mechanism.PLAIN ? ".PlainLoginModule" : ".ScramLoginModule";
        for (Module module : modules) {
            if (!module.name.matches(
                    "org\\.apache\\.kafka\\.common\\.security\\.(plain\\.Plain|scram\\.Scram)LoginModule")) {
                throw config.refusal(
                        "its JAAS settings name a module that is not Kafka's PlainLoginModule or ScramLoginModule");
            }
        }
        // Kafka takes a name and a password from either module, and people rely on that.
        return modules.stream()
                .filter(module -> module.name.endsWith(wanted) || modules.size() == 1)
                .map(Module::options)
                .findFirst()
                .orElse(Map.of());
    }

    private static List<Module> modulesInFile(SecurityConfig config, Disk disk) {
        String name = System.getProperty(FILE_PROPERTY);
        if (name == null) return List.of();
        Map<String, List<Module>> sections;
        try {
            sections = new Jaas(config, new String(disk.readAll(Path.of(name).toAbsolutePath()), UTF_8)).sections();
        } catch (UncheckedIOException e) {
            throw config.refusal("can't read " + name + ", which " + FILE_PROPERTY + " names");
        }
        return config.jaasSections().stream()
                .filter(sections::containsKey)
                .map(sections::get)
                .findFirst()
                .orElse(List.of());
    }

    private Map<String, List<Module>> sections() {
        var sections = new HashMap<String, List<Module>>();
        while (!tokens.isEmpty()) {
            String name = word();
            if (!skip("{")) throw malformed();
            sections.put(name, modules());
            skip(";");
        }
        return sections;
    }

    private List<Module> modules() {
        var modules = new ArrayList<Module>();
        while (!tokens.isEmpty() && !skip("}")) {
            var module = new Module(word(), new LinkedHashMap<>());
            if (!word().matches("(?i)required|requisite|sufficient|optional")) throw malformed();
            while (!skip(";")) {
                String name = word();
                if (!skip("=")) throw malformed();
                module.options.put(name, word());
            }
            modules.add(module);
        }
        return modules;
    }

    private String word() {
        if (tokens.isEmpty() || tokens.element().isMark) throw malformed();
        return tokens.remove().text;
    }

    private boolean skip(String mark) {
        boolean isNext = !tokens.isEmpty()
                && tokens.element().isMark
                && tokens.element().text.equals(mark);
        if (isNext) tokens.remove();
        return isNext;
    }

    private Refusal malformed() {
        return config.refusal("its JAAS settings must read: <module> required name=\"value\" ... ;");
    }
}
