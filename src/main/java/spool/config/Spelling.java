package spool.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that was probably meant. */
public final class Spelling {
    private static final int MAX_EDITS = 2;

    private Spelling() {}

    public static Optional<String> nearest(String typed, Collection<String> names) {
        String plain = typed.toLowerCase(Locale.ROOT).replace('_', '.');
        return names.stream()
                .filter(name ->
                        Math.abs(name.length() - plain.length()) <= MAX_EDITS && edits(plain, name) <= MAX_EDITS)
                .min(Comparator.comparingInt(name -> edits(plain, name)));
    }

    /** The fewest characters to add, drop or change. */
    private static int edits(String from, String to) {
        int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            var row = new int[to.length() + 1];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int change = previous[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                row[j] = Math.min(change, Math.min(previous[j], row[j - 1]) + 1);
            }
            previous = row;
        }
        return previous[to.length()];
    }
}
