package spool.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import spool.generator.Schema.Field;
import spool.generator.Schema.Header;
import spool.generator.Schema.Kind;
import spool.generator.Schema.Struct;

/** Reads one schema file. The package's introduction describes the notation. */
final class SchemaParser {
    private static final Pattern HEADER = Pattern.compile(
            "(?:api|message) (?<name>\\w+)(?: (?<id>\\d+))? versions (?<all>\\S+) flexible (?<flex>\\S+)");
    private static final Pattern FIELD = Pattern.compile("(?<type>\\w+)(?<array>\\[])? (?<name>\\w+)"
            + "(?: (?<versions>\\d\\S*))?(?<nullable> nullable(?: (?<nullIn>\\d\\S*))?)?"
            + "(?: tag (?<tag>\\d+))?(?: = (?<default>\\S+))?");
    private static final int INDENT = 4;

    private record Line(int number, int depth, String text) {}

    private final Path file;
    private final List<String> comment = new ArrayList<>();
    private final Deque<Line> lines = new ArrayDeque<>();
    private final List<Struct> structs = new ArrayList<>();

    SchemaParser(Path file) throws IOException {
        this.file = file;
        int number = 0;
        for (String raw : Files.readAllLines(file)) {
            number++;
            if (lines.isEmpty() && raw.startsWith("#")) comment.add(raw.substring(1));
            String text = raw.replaceFirst("#.*", "").stripTrailing();
            int depth = (text.length() - text.stripLeading().length()) / INDENT;
            if (!text.isEmpty()) lines.add(new Line(number, depth, text.strip()));
        }
    }

    Schema parse() {
        Line first = lines.element();
        String[] words = first.text.split(" ");
        Kind kind = Kind.valueOf(words[0].toUpperCase(Locale.ROOT));
        var messages = new ArrayList<Struct>();
        if (kind != Kind.MESSAGE) lines.remove();
        if (kind == Kind.API) {
            Header header = header(match(HEADER, first));
            for (String name : List.of("Request", "Response")) {
                match(Pattern.compile(name.toLowerCase(Locale.ROOT)), lines.remove());
                messages.add(new Struct(name, header, fields(header, 1)));
            }
        }
        while (!lines.isEmpty()) {
            Matcher message = match(HEADER, lines.remove());
            Header header = header(message);
            messages.add(new Struct(message.group("name"), header, fields(header, 1)));
        }
        return new Schema(kind, words[1], comment, messages, structs);
    }

    private static Header header(Matcher line) {
        int id = line.group("id") == null ? -1 : Integer.parseInt(line.group("id"));
        return new Header(id, Versions.parse(line.group("all")), Versions.parse(line.group("flex")));
    }

    private List<Field> fields(Header header, int depth) {
        var fields = new ArrayList<Field>();
        while (!lines.isEmpty() && lines.element().depth == depth) {
            Field field = field(match(FIELD, lines.remove()));
            List<Field> members = fields(header, depth + 1);
            if (!members.isEmpty()) structs.add(new Struct(field.type().java(), header, members));
            fields.add(field);
        }
        return fields;
    }

    private static Field field(Matcher line) {
        return new Field(
                Type.named(line.group("type")),
                line.group("array") != null,
                line.group("name"),
                versionsOrAll(line.group("versions")),
                line.group("nullable") == null ? Versions.NONE : versionsOrAll(line.group("nullIn")),
                line.group("tag") == null ? Field.UNTAGGED : Integer.parseInt(line.group("tag")),
                line.group("default"));
    }

    private static Versions versionsOrAll(String text) {
        return text == null ? Versions.ALL : Versions.parse(text);
    }

    private Matcher match(Pattern pattern, Line line) {
        Matcher matcher = pattern.matcher(line.text);
        if (matcher.matches()) return matcher;
        throw new IllegalArgumentException(file + ":" + line.number + ": can't understand '" + line.text + "'");
    }
}
