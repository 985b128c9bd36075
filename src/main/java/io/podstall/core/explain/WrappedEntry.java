package io.podstall.core.explain;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One entry of a text, over as many lines as it was wrapped to. */
final class WrappedEntry {
    private static final int MAX_LENGTH = 16 << 10;
    private static final int NARROWEST = 40;
    static final int WIDEST = 260;

    /** The longest word that can have been carried over to the next line. */
    private static final int SLACK = 80;

    private final List<String> lines = new ArrayList<>();
    private int length;

    WrappedEntry(String first) {
        add(first);
    }

    void add(String line) {
        if (length < MAX_LENGTH) {
            lines.add(line);
            length += line.length();
        }
    }

    /** Whether the line could be what did not fit on the last one. */
    boolean couldWrapInto(String line) {
        int last = lines.get(lines.size() - 1).length();
        int widest = Math.max(
                line.length(), lines.stream().mapToInt(String::length).max().orElse(0));
        int word = line.strip().split(" ", 2)[0].length();
        return widest >= NARROWEST && widest <= WIDEST && last + 1 + word >= widest && widest - last <= SLACK;
    }

    /** A terminal breaks at its width, even within a word. A mail client breaks at a space, and drops it. */
    String text() {
        int width = lines.get(0).length();
        boolean cut = width >= NARROWEST
                && lines.stream().allMatch(line -> line.length() <= width + 1)
                && lines.stream().limit(lines.size() - 1L).allMatch(line -> line.length() >= width - 1);
        return joined(cut && (lines.size() > 2 || !endsInWord(lines.get(0))));
    }

    /** The other way to read it, for when the first makes no sense. */
    List<String> readings() {
        return lines.size() == 1
                ? List.of(lines.get(0).strip())
                : Stream.of(text(), joined(true), joined(false)).distinct().toList();
    }

    private static boolean endsInWord(String line) {
        return line.endsWith(":") || line.endsWith("\"") || line.endsWith(",");
    }

    private String joined(boolean cut) {
        return (cut ? String.join("", lines) : lines.stream().map(String::strip).collect(joining(" "))).strip();
    }
}
