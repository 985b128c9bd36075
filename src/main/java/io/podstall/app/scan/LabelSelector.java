package io.podstall.app.scan;

import static java.util.stream.Collectors.joining;

import io.podstall.codec.Tree;
import io.podstall.model.util.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A selector as kubectl's -l takes it. The official client reads only the structured form. */
public record LabelSelector(String text, Predicate<Map<String, String>> matches) {
    private static final Pattern BETWEEN_TERMS = Pattern.compile(",(?![^(]*\\))");
    private static final Pattern TERM = Pattern.compile(
            "(?<absent>!\\s*)?(?<key>\\w[\\w./-]*+)(?:\\s*(?<operator>==?|!=)\\s*(?<value>[\\w.-]*)|\\s+(?<set>in|notin)\\s*\\((?<values>[\\w\\s.,-]*)\\))?");

    /** Throws {@link BadInputException}. */
    public static LabelSelector parse(String text) {
        Predicate<Map<String, String>> all = labels -> true;
        for (String part : BETWEEN_TERMS.split(text, -1)) {
            Matcher term = TERM.matcher(part.strip());
            if (!term.matches() || (term.group("absent") != null && term.end("key") < term.end())) {
                throw new BadInputException(
                        "\"" + text + "\" is not a label selector, such as app=web or 'tier in (a,b)'");
            }
            all = all.and(of(term));
        }
        return new LabelSelector(text, all);
    }

    /** The plain labels of a workload's selector. */
    public static String textOf(Tree workload) {
        return workload.texts("spec", "selector", "matchLabels").entrySet().stream()
                .map(Object::toString)
                .collect(joining(","));
    }

    private static Predicate<Map<String, String>> of(Matcher term) {
        String key = term.group("key");
        String listed = term.group("value") != null ? term.group("value") : term.group("values");
        List<String> values = listed == null
                ? List.of()
                : Stream.of(listed.split(",", -1)).map(String::strip).toList();
        Predicate<Map<String, String>> has =
                labels -> labels.containsKey(key) && (listed == null || values.contains(labels.get(key)));
        return term.group("absent") != null || "!=".equals(term.group("operator")) || "notin".equals(term.group("set"))
                ? has.negate()
                : has;
    }
}
