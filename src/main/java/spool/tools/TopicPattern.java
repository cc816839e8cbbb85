package spool.tools;

import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import spool.runtime.Refusal;

/** The regular expressions by which flags choose topics. */
final class TopicPattern {
    private TopicPattern() {}

    /** It must match a whole name. Commas separate alternatives; spaces and quotes, which no name has, are dropped. */
    static Predicate<String> of(Arguments arguments, Flag flag) {
        return of(arguments.text(flag), flag);
    }

    static Predicate<String> of(String typed, Flag flag) {
        try {
            // The comma in a count, as in a{1,3}, is not one of those.
            return Pattern.compile(typed.replaceAll("[ \"']", "").replaceAll(",(?!\\d*})", "|"))
                    .asMatchPredicate();
        } catch (PatternSyntaxException e) {
            throw new Refusal(flag + " '" + typed + "' is not a regular expression: " + e.getDescription(), e);
        }
    }
}
