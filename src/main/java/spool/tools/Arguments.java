package spool.tools;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import spool.config.PropertiesFile;
import spool.config.Setting;
import spool.config.Spelling;
import spool.config.ValueType;
import spool.runtime.Refusal;
import spool.runtime.real.RealDisk;

/** A command line, checked against a tool's flags. Whatever is wrong with it is a {@link Refusal}. */
final class Arguments {
    private final Map<String, List<String>> values = new HashMap<>();

    private final List<Map.Entry<Flag, String>> sequence = new ArrayList<>();
    private final List<String> commands;
    private String command;

    private Arguments(List<String> commands) {
        this.commands = commands;
    }

    static Arguments parse(List<Flag> toolFlags, List<String> args) {
        return parse(toolFlags, List.of(), args);
    }

    /**
     * Takes {@code --flag value} and {@code --flag=value}, with one dash or two, and one command anywhere among them.
     */
    static Arguments parse(List<Flag> toolFlags, List<String> commands, List<String> args) {
        var flags = new TreeMap<String, Flag>();
        for (Flag flag : withCommonFlags(toolFlags)) {
            flags.put(flag.name(), flag);
            for (String name : flag.olderNames()) flags.put(name, flag);
        }
        var parsed = new Arguments(commands);
        var rest = new ArrayDeque<>(args);
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (!word.startsWith("-") && parsed.command == null && !commands.isEmpty()) {
                parsed.command = word;
                continue;
            }
            if (!word.startsWith("-")) {
                throw new Refusal("'" + word + "' follows no flag that takes a value; see --help");
            }
            String[] nameAndValue =
                    word.substring(word.startsWith("--") ? 2 : 1).split("=", 2);
            Flag flag = flags.get(nameAndValue[0]);
            if (flag == null) throw unknown(nameAndValue[0], flags.keySet());
            if (nameAndValue.length == 1) {
                parsed.add(flag, takeValue(flag, rest));
            } else if (flag.valueName() != null) {
                parsed.add(flag, nameAndValue[1]);
            } else {
                throw new Refusal(flag + " takes no value");
            }
        }
        return parsed;
    }

    static List<Flag> withCommonFlags(List<Flag> toolFlags) {
        var all = new ArrayList<>(toolFlags);
        all.addAll(List.of(Flag.HELP, Flag.VERSION));
        return all;
    }

    private static Refusal unknown(String name, Set<String> names) {
        String hint = Spelling.nearest(name, names)
                .map(near -> "did you mean --" + near + "?")
                .orElse("see --help");
        return new Refusal("There is no flag --" + name + "; " + hint);
    }

    private static String takeValue(Flag flag, Deque<String> rest) {
        if (flag.valueName() == null) return "";
        if (!rest.isEmpty() && !rest.element().startsWith("--")) return rest.remove();
        if (flag.bareValue() == null) throw new Refusal(flag + " needs a value: <" + flag.valueName() + ">");
        return flag.bareValue();
    }

    private void add(Flag flag, String value) {
        if (!has(flag)) {
            values.put(flag.name(), new ArrayList<>());
        } else if (flag.valueName() != null && !flag.isRepeatable()) {
            throw new Refusal(flag + " is given twice");
        }
        values.get(flag.name()).add(value);
        sequence.add(Map.entry(flag, flag.valueName() == null ? "" : value));
    }

    /** Refuses unless one of the tool's was given. */
    String command() {
        if (command != null && commands.contains(command)) return command;
        throw new Refusal((command == null ? "A command is required" : "There is no command '" + command + "'")
                + "; choose from " + commands);
    }

    boolean has(Flag flag) {
        return values.containsKey(flag.name());
    }

    /** Refuses if the flag is not there. */
    String text(Flag flag) {
        if (!has(flag)) throw new Refusal(flag + " is required; see --help");
        return values.get(flag.name()).get(0);
    }

    /** The values of some flags, in the order of the command line. A flag that takes none gives the empty string. */
    List<String> inOrder(Flag... flags) {
        return sequence.stream()
                .filter(given -> List.of(flags).contains(given.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Each value of a repeatable flag. */
    List<String> texts(Flag flag) {
        return values.getOrDefault(flag.name(), List.of());
    }

    <T> T value(Flag flag, ValueType<T> type, T otherwise) {
        return has(flag) ? new Setting<>(flag.toString(), type, null, flag.help()).parse(text(flag)) : otherwise;
    }

    /** The settings that a repeatable flag gives. Values keep their spaces, since one may be a separator. */
    Map<String, String> settings(Flag flag) {
        var settings = new TreeMap<String, String>();
        for (String pair : texts(flag)) {
            int equals = pair.indexOf('=');
            if (equals < 1) throw new Refusal(flag + " takes name=value, not '" + pair + "'");
            settings.put(pair.substring(0, equals).strip(), pair.substring(equals + 1));
        }
        return settings;
    }

    /** The settings in the file that one flag names, overridden by those that another gives. */
    Map<String, String> settings(Flag file, Flag overrides) {
        var settings = new TreeMap<>(file(file));
        settings.putAll(settings(overrides));
        return settings;
    }

    /** The settings in the file that the flag names, or none if the flag is not there. */
    Map<String, String> file(Flag flag) {
        if (!has(flag)) return Map.of();
        try (var disk = new RealDisk()) {
            return PropertiesFile.read(disk, path(text(flag)));
        }
    }

    static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new Refusal("Can't open " + text + ": " + e.getReason(), e);
        }
    }

    /** The one of these flags that is there. */
    Flag oneOf(Flag... choices) {
        Flag chosen = null;
        for (Flag flag : choices) {
            if (chosen != null) {
                forbid(chosen, flag);
            } else if (has(flag)) {
                chosen = flag;
            }
        }
        if (chosen == null) throw new Refusal("One of " + List.of(choices) + " is required; see --help");
        return chosen;
    }

    void forbid(Flag flag, Flag... others) {
        for (Flag other : others) {
            if (has(flag) && has(other)) throw new Refusal(other + " can't be used with " + flag);
        }
    }
}
