package io.podstall.core.explain;

import java.util.List;
import java.util.regex.Pattern;

/** Undoes what terminals, chats and Markdown do to a line. */
final class PastedLines {
    private static final Pattern DECORATION = Pattern.compile(
            "\\e\\[[\\d;]*m|^(?:> ?)++|\\*\\*(?=\\w)|(?<=\\w)\\*\\*|^\\s*+```++(?: ?\\w++\\s*+$)?|^`|`++\\s*+$");

    /** A paste that lost its line breaks has its first row right after the header. */
    private static final Pattern RUN_ON_HEADER = Pattern.compile("^.{0,300}RESTARTS ++AGE *+(?=[a-z])");

    private static final Pattern RUN_ON_ROW = Pattern.compile(" (?=(?:Warning|Normal) ++[A-Z]\\w++ ++[\\d<])");
    private static final int LONGEST_RUN = 40;

    private PastedLines() {}

    /** One line, or several if their line breaks were lost. */
    static List<String> in(String raw) {
        String line = withoutDecoration(withShortRuns(raw));
        boolean isMarkdownRow = line.startsWith("|");
        if (isMarkdownRow) {
            line = withShortRuns(line.replace('|', ' '));
        } else if (line.contains("RESTARTS")) {
            line = RUN_ON_HEADER.matcher(line).replaceFirst("");
        }
        return line.contains("Events: ") ? List.of(RUN_ON_ROW.split(line)) : List.of(line);
    }

    private static String withoutDecoration(String line) {
        boolean mayHaveAny = line.startsWith(">") || line.contains("\033") || line.contains("*") || line.contains("`");
        return mayHaveAny ? DECORATION.matcher(line).replaceAll("") : line;
    }

    /** Several patterns take quadratic time on a run of spaces, dashes or quotes, and a longer run means nothing more. */
    private static String withShortRuns(String line) {
        if (line.length() <= WrappedEntry.WIDEST) {
            return line;
        }
        StringBuilder kept = new StringBuilder(line.length());
        int run = 0;
        for (int i = 0; i < line.length(); i++) {
            run = i > 0 && areAlike(line.charAt(i - 1), line.charAt(i)) ? run + 1 : 0;
            if (run < LONGEST_RUN) {
                kept.append(line.charAt(i));
            }
        }
        return kept.toString();
    }

    private static boolean areAlike(char a, char b) {
        return a == b || (Character.isWhitespace(a) && Character.isWhitespace(b));
    }
}
