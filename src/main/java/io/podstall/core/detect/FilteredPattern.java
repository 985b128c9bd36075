package io.podstall.core.detect;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An RE2 pattern that is run only on text that holds the literals which a match needs. RE2/J takes about 100 ns for each
 * character and alternative, and nearly every pattern fails on nearly every message, so this saves most of the time.
 */
public final class FilteredPattern {
    /** Syntax whose reach this does not follow: flags, named groups, quoting, escapes with an argument, and named classes. */
    private static final Pattern UNFOLLOWED = Pattern.compile("\\(\\?[^:]|\\\\[QpPx0-9]|\\[:|\\[\\^?]");

    private static final Pattern REPEAT = Pattern.compile("^(?:[*+?]|\\{\\d+,?\\d*})\\??");

    /** One alternative, which can match only where all of its literals, and one branch of each of its groups, can. */
    private record Branch(String source, List<String> literals, List<List<Branch>> groups, boolean isLiteral) {
        boolean mayMatch(String lowerCase) {
            for (String literal : literals) {
                if (!lowerCase.contains(literal)) {
                    return false;
                }
            }
            for (List<Branch> group : groups) {
                if (!anyMayMatch(group, lowerCase)) {
                    return false;
                }
            }
            return true;
        }

        private static boolean anyMayMatch(List<Branch> group, String lowerCase) {
            for (Branch branch : group) {
                if (branch.mayMatch(lowerCase)) {
                    return true;
                }
            }
            return false;
        }
    }

    private final List<Branch> branches;
    /** Compiled on first use, which for most never comes. */
    private final Map<String, Pattern> compiled = new ConcurrentHashMap<>();

    /** It ignores case. */
    public FilteredPattern(String pattern) {
        branches = UNFOLLOWED.matcher(pattern).find()
                ? List.of(new Branch(pattern, List.of(), List.of(), false))
                : new Parser(pattern).branches();
    }

    public boolean isFoundIn(String text) {
        return isFoundIn(text, text.toLowerCase(Locale.ROOT));
    }

    boolean isFoundIn(String text, String lowerCase) {
        for (Branch branch : branches) {
            if (branch.mayMatch(lowerCase)
                    && (branch.isLiteral()
                            || compiled.computeIfAbsent(branch.source(), Catalogue::compile)
                                    .matcher(text)
                                    .find())) {
                return true;
            }
        }
        return false;
    }

    private static final class Parser {
        private final String pattern;
        private int at;

        Parser(String pattern) {
            this.pattern = pattern;
        }

        /** Reads up to the end of the pattern or of the group, and past what ends it. */
        List<Branch> branches() {
            List<Branch> branches = new ArrayList<>();
            do {
                branches.add(branch());
            } while (at < pattern.length() && pattern.charAt(at++) == '|');
            return branches;
        }

        private Branch branch() {
            int start = at;
            List<StringBuilder> runs = new ArrayList<>(List.of(new StringBuilder()));
            List<List<Branch>> groups = new ArrayList<>();
            while (at < pattern.length() && pattern.charAt(at) != '|' && pattern.charAt(at) != ')') {
                List<Branch> group = pattern.charAt(at) == '(' ? group() : List.of();
                String literal = group.isEmpty() ? atom() : "";
                // What is repeated may be absent, so nothing is asked of it.
                boolean repeated = skipRepeat();
                if (!repeated && !group.isEmpty()) {
                    groups.add(group);
                }
                if (repeated || literal.isEmpty()) {
                    runs.add(new StringBuilder());
                } else {
                    runs.get(runs.size() - 1).append(literal);
                }
            }
            List<String> literals = runs.stream()
                    .filter(run -> !run.isEmpty())
                    .map(run -> run.toString().toLowerCase(Locale.ROOT))
                    .sorted(Comparator.comparingInt(String::length).reversed())
                    .toList();
            String source = pattern.substring(start, at);
            return new Branch(source, literals, groups, literals.equals(List.of(source.toLowerCase(Locale.ROOT))));
        }

        private List<Branch> group() {
            at += pattern.startsWith("(?:", at) ? 3 : 1;
            return branches();
        }

        /** Reads one character, escape or class. Returns the ASCII character that it stands for, or else nothing. */
        private String atom() {
            char first = pattern.charAt(at++);
            if (first == '[') {
                while (pattern.charAt(at) != ']') {
                    at += pattern.charAt(at) == '\\' ? 2 : 1;
                }
                at++;
                return "";
            }
            char literal = first == '\\' ? pattern.charAt(at++) : first;
            boolean special = first == '\\' ? Character.isLetter(literal) : ".^$".indexOf(literal) >= 0;
            return special || literal > 0x7f ? "" : String.valueOf(literal);
        }

        private boolean skipRepeat() {
            if (at == pattern.length() || "*+?{".indexOf(pattern.charAt(at)) < 0) {
                return false;
            }
            Matcher repeat = REPEAT.matcher(pattern.substring(at));
            boolean found = repeat.find();
            at += found ? repeat.end() : 0;
            return found;
        }
    }
}
