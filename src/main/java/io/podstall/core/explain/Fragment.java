package io.podstall.core.explain;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads YAML or JSON that may begin and end anywhere, which no parser takes. It hands over each value with the keys
 * that enclose it, as far as the text shows them.
 */
final class Fragment {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_VALUE = 8 << 10;

    private static final Pattern BEGINS = Pattern.compile(
            "\\s*+(?:[{\\[]\\s*+)*+(?:- )?\"?(?:apiVersion|kind|items|metadata|spec|status|state|lastState|(?:init)?[cC]ontainerStatuses|conditions|phase"
                    + "|reason|message|waiting|terminated|running|lastProbeTime|lastTransitionTime|containerID|restartCount|finalizers|deletion(?:Timestamp|GracePeriodSeconds))\"?:(?:[\\s\"{\\[].*|$)");
    private static final Pattern CONTINUES =
            Pattern.compile("\\s.*|- .*|[\"{}\\[\\]].*|[a-z]\\w*+:(?:\\s.*|$)|\\.\\.\\.");
    private static final Pattern YAML = Pattern.compile("(\\s*+)(- ++)?(?:([\\w./:-]+?):(?:\\s++|$))?(.*)");
    private static final Pattern JSON =
            Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"?(\\s*+:)?|[{}\\[\\]]|[\\w.+-]++");

    private record Level(int indent, String key) {}

    private final StatusReader sink;
    private final boolean isJson;
    private final Deque<Level> levels = new ArrayDeque<>();
    private final StringBuilder value = new StringBuilder();
    private String key = "";
    private int keyIndent;

    Fragment(String firstLine, StatusReader sink) {
        this.sink = sink;
        this.isJson = firstLine.matches("\\s*[\"{\\[].*");
    }

    static boolean beginsIn(String line) {
        return BEGINS.matcher(line).matches();
    }

    static boolean mayContinueIn(String line) {
        return CONTINUES.matcher(line).matches();
    }

    void add(String line) {
        if (isJson) {
            addJson(line);
        } else {
            addYaml(line);
        }
    }

    void end() {
        if (!value.isEmpty()) {
            String unquoted =
                    value.toString().replaceFirst("^(?:[|>]-? ?|['\"])", "").replaceFirst("['\"]$", "");
            sink.value(path(), key, unquoted.replace("''", "'").replace("\\\"", "\""));
        }
        value.setLength(0);
    }

    private void addYaml(String text) {
        Matcher line = YAML.matcher(text);
        if (!line.matches()) {
            return;
        }
        int indent = line.group(1).length();
        if (!value.isEmpty() && indent > keyIndent && (key.equals("message") || line.group(3) == null)) {
            if (value.length() < MAX_VALUE) {
                value.append(' ').append(text.strip());
            }
            return;
        }
        end();
        boolean element = line.group(2) != null;
        // A list may be indented no further than its key.
        while (!levels.isEmpty() && levels.peek().indent() >= (element ? indent + 1 : indent)) {
            levels.pop();
        }
        if (element) {
            sink.element(path());
        }
        keyIndent = element ? line.end(2) : indent;
        key = requireNonNullElse(line.group(3), "");
        if (line.group(4).isBlank()) {
            open(keyIndent);
        } else {
            value.append(line.group(4).strip());
        }
    }

    private void addJson(String line) {
        for (Matcher token = JSON.matcher(line); token.find(); ) {
            char first = token.group().charAt(0);
            if (token.group(2) != null) {
                key = token.group(1);
            } else if (first == '{' || first == '[') {
                if (key.isEmpty()) {
                    sink.element(path());
                }
                open(0);
            } else if (first == '}' || first == ']') {
                levels.poll();
            } else {
                String scalar = requireNonNullElse(token.group(1), token.group());
                sink.value(path(), key, scalar.replace("\\n", " ").replace("\\\"", "\""));
                key = "";
            }
        }
    }

    private void open(int indent) {
        if (!key.isEmpty()) {
            sink.value(path(), key, "");
        }
        if (levels.size() == MAX_DEPTH) {
            levels.removeLast();
        }
        levels.push(new Level(indent, key));
        key = "";
    }

    private List<String> path() {
        return levels.stream().map(Level::key).filter(name -> !name.isEmpty()).toList();
    }
}
