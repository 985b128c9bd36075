package io.podstall.features.running;

import io.podstall.model.util.Redaction;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The end of what a program printed, and the few lines of it that tell why it ended. */
public final class ProgramLog {
    /** Earlier lines are not looked at. A Go program prints the stack of every goroutine after its panic. */
    public static final int MAX_LINES = 1000;

    private static final int MAX_LINE_LENGTH = 300;

    /** A program may print so many lines after the error that ends it, as it shuts down. */
    private static final int AFTERWORD = 8;

    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+m");
    private static final Pattern TIMESTAMP =
            Pattern.compile("^\\d{4}-\\d\\d-\\d\\dT[\\d:.]{18}(?:Z|[+-]\\d\\d:\\d\\d) ");

    /** The lines of a stack trace that only say where, and what is drawn around them. */
    private static final Pattern FRAME = Pattern.compile(
            "\\s++(?:at |from |File \"|\\.\\.\\. \\d+ |/\\S+:\\d+|\\d+: ).*|goroutine \\d+ .*|created by .*|[\\w./*()\\[\\]-]++(?<=\\))|\\S+\\((?:0x|\\{|\\.\\.\\.).*\\)|#\\d+ .*|[\\s^~*=_{}\\]-]*+"
                    + "|Node\\.js v[\\d.]+|exit status \\d+|note: run with .*|(?:During handling of|The above exception was) .*");

    private static final Pattern TRACEBACK = Pattern.compile("Traceback \\(most recent");

    /** The first line of a failure of its own, which is no consequence of the errors before it. */
    private static final Pattern CRASH = Pattern.compile(
            "^panic: |^fatal error: |Exception in thread|Unhandled exception|panicked at|Segmentation fault");

    private static final Pattern ERROR = Pattern.compile(
            "(?i)\\b(?:errors?|err|fatal|ftl|panic(?:ked)?|critical|emerg|exception|fail(?:s|ed|ure)?|cannot|can't|could ?n[o']t|unable|refused|denied|invalid|missing|required|unknown"
                    + "|not (?:found|set|permitted)|no such|must be|already in use|bad address|unbound variable|out of memory|segmentation fault|killed|abort\\w*)\\b"
                    + "|(?-i:[a-z](?:Error|Exception)\\b|^Caused by|(?:^|\\s)[EF]\\d{4} \\d\\d:|\"level\":[56]0|\"s\":\"[EF]\")");
    private static final Pattern ROUTINE = Pattern.compile(
            "^.{0,60}?(?:\\b(?:INFO?|DEBUG|TRACE|NOTICE)\\b|level\"?[=:] ?\"?(?:info|debug|[123]0\\b)|\\[(?:info|debug|notice)]|\\bI\\d{4} )");

    /** Without blank lines and stack frames. */
    private final List<String> lines;

    private final List<String> failure;

    private ProgramLog(List<String> lines) {
        this.lines = lines;
        this.failure = lastFailure(lines);
    }

    /** The text is masked whole, since a key runs over many lines. */
    public static ProgramLog of(String text) {
        List<String> all =
                Redaction.mask(COLOUR.matcher(text).replaceAll("")).lines().toList();
        List<String> kept = new ArrayList<>();
        boolean inTraceback = false;
        for (String raw : all.subList(Math.max(0, all.size() - MAX_LINES), all.size())) {
            String line = Text.clip(TIMESTAMP.matcher(raw).replaceFirst(""), MAX_LINE_LENGTH);
            // Python quotes the source under each frame.
            inTraceback = TRACEBACK.matcher(line).find() || (inTraceback && line.startsWith(" "));
            if (!inTraceback && !FRAME.matcher(line).matches()) {
                kept.add(line.strip());
            }
        }
        return new ProgramLog(kept);
    }

    private static boolean isError(String line) {
        return ERROR.matcher(line).find() && !ROUTINE.matcher(line).find();
    }

    /** From the first of the errors that the log ends with, to its last error and the line that may explain that. */
    private static List<String> lastFailure(List<String> lines) {
        int last = lines.size() - 1;
        while (last >= 0 && !isError(lines.get(last))) {
            last--;
        }
        if (last < 0 || lines.size() - last > AFTERWORD) {
            return List.of();
        }
        int first = last;
        while (first > 0 && !CRASH.matcher(lines.get(first)).find() && isError(lines.get(first - 1))) {
            first--;
        }
        boolean goesOn = last + 1 < lines.size() && lines.get(last).endsWith(":");
        return lines.subList(first, goesOn ? last + 2 : last + 1);
    }

    /** The errors that it ends with, oldest first. Empty if it ends with none. */
    public List<String> failure() {
        return failure;
    }

    /** At most so many, in their order: the root cause, the last error and the first, and then those nearest to the end. */
    public List<String> tellingLines(int limit) {
        List<String> pool = withoutRepeats(failure.isEmpty() ? lines : failure);
        Stream<String> foremost = failure.isEmpty()
                ? Stream.empty()
                : Stream.concat(rootCause(pool).stream(), Stream.of(pool.get(pool.size() - 1), pool.get(0)));
        Stream<String> fromTheEnd = IntStream.range(0, pool.size()).mapToObj(i -> pool.get(pool.size() - 1 - i));
        List<String> chosen =
                Stream.concat(foremost, fromTheEnd).distinct().limit(limit).toList();
        return pool.stream().filter(chosen::contains).toList();
    }

    private static Optional<String> rootCause(List<String> lines) {
        return lines.stream().filter(line -> line.startsWith("Caused by")).reduce((outer, inner) -> inner);
    }

    /** Of lines that differ only in their numbers, as retries do, the last stays. */
    private static List<String> withoutRepeats(List<String> lines) {
        Map<String, String> byShape = new LinkedHashMap<>();
        for (String line : lines) {
            String shape = line.replaceAll("\\d+", "0");
            byShape.remove(shape);
            byShape.put(shape, line);
        }
        return List.copyOf(byShape.values());
    }
}
