package spool.generator;

/** Java text that indents itself by its braces. */
final class Source {
    private final StringBuilder text = new StringBuilder();
    private int depth;

    /** Adds lines, in which each {@code $} stands for the next of the values. */
    void add(String template, String... values) {
        String[] pieces = template.split("\\$", -1);
        var filled = new StringBuilder(pieces[0]);
        for (int i = 1; i < pieces.length; i++) filled.append(values[i - 1]).append(pieces[i]);
        for (String line : filled.toString().split("\n")) {
            if (line.startsWith("}")) depth--;
            text.append(line.isEmpty() ? "" : "    ".repeat(depth)).append(line).append('\n');
            if (line.endsWith("{")) depth++;
        }
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
