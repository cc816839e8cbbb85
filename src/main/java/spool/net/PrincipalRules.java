package spool.net;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** {@code ssl.principal.mapping.rules}: the first rule that matches all of a certificate's subject names its user. */
final class PrincipalRules {
    private static final Pattern RULE =
            Pattern.compile("\\G\\s*(?:DEFAULT|RULE:((?:\\\\.|[^\\\\/])*)/((?:\\\\.|[^\\\\/])*)/([LU]?))\\s*(?:,|$)");
    private static final Rule WHOLE_SUBJECT = new Rule(Pattern.compile(".*", Pattern.DOTALL), "$0", "");

    /** @param toCase L, U or nothing */
    private record Rule(Pattern subject, String replacement, String toCase) {}

    private final List<Rule> rules = new ArrayList<>();

    /** Throws {@link IllegalArgumentException}. */
    PrincipalRules(String text) {
        Matcher rule = RULE.matcher(text);
        for (int end = 0; end < text.length(); end = rule.end()) {
            if (!rule.find()) {
                throw new IllegalArgumentException(
                        "'" + text.substring(end) + "' is neither DEFAULT nor RULE:pattern/replacement/[L|U]");
            }
            rules.add(rule.group(1) == null ? WHOLE_SUBJECT : compile(rule.group(1), rule.group(2), rule.group(3)));
        }
        if (rules.isEmpty()) rules.add(WHOLE_SUBJECT);
    }

    private static Rule compile(String subject, String replacement, String toCase) {
        try {
            // An empty alternative always matches, so a replacement that names a missing group fails now, not later.
            Pattern.compile("|" + subject).matcher("").replaceFirst(replacement);
            return new Rule(Pattern.compile(subject), replacement, toCase);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("'" + subject + "' is no pattern: " + e.getDescription(), e);
        } catch (IndexOutOfBoundsException e) {
            throw new IllegalArgumentException("'" + replacement + "' names a group that its pattern lacks", e);
        }
    }

    Principal apply(String subject) throws AuthenticationException {
        for (Rule rule : rules) {
            Matcher match = rule.subject.matcher(subject);
            if (!match.matches()) continue;
            var name = new StringBuilder();
            match.appendReplacement(name, rule.replacement);
            return new Principal(
                    switch (rule.toCase) {
                        case "L" -> name.toString().toLowerCase(Locale.ROOT);
                        case "U" -> name.toString().toUpperCase(Locale.ROOT);
                        default -> name.toString();
                    });
        }
        throw new AuthenticationException("no rule in ssl.principal.mapping.rules matches " + subject);
    }
}
