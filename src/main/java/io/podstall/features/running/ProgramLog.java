package io.podstall.features.running;

import io.podstall.model.util.SecretValues;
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
                    + "|Node\\.js v[\\d.]+|exit status \\d+|note: run with .*|npm notice.*");

    private static final Pattern TRACEBACK = Pattern.compile("Traceback \\(most recent");
    private static final Pattern CHAINED = Pattern.compile("During handling of|The above exception was");

    /** The first line of a failure of its own, which is no consequence of the errors before it. */
    private static final Pattern CRASH = Pattern.compile(
            "^panic: |^fatal error: |Exception in thread|Unhandled exception|panicked at|Segmentation fault");

    private static final Pattern ERROR = Pattern.compile(
            "(?i)\\b(?:errors?|err|fatal|ftl|panic(?:ked)?|critical|emerg|exception|fail(?:s|ed|ure)?|cannot|can't|could ?n[o']t|unable|refused|denied|invalid|missing|required|unknown"
                    + "|not (?:found|set|defined|permitted)|no such|must be|already in use|bad address|unbound variable|out of memory|segmentation fault|killed|abort\\w*)\\b"
                    + "|(?-i:[a-z](?:Error|Exception)\\b|^Caused by|(?:^|\\s)[EF]\\d{4} \\d\\d:|\"level\":[56]0|\"s\":\"[EF]\")");
    private static final Pattern ROUTINE = Pattern.compile(
            "^.{0,60}?(?:\\b(?:INFO?|DEBUG|TRACE|NOTICE)\\b|level\"?[=:] ?\"?(?:info|debug|[123]0\\b)|\\[(?:info|debug|notice)]|\\bI\\d{4} )");

    private static final Pattern WARNING = Pattern.compile(
            "^.{0,60}?(?:\\bWA?RN(?:ING)?\\b|level\"?[=:] ?\"?(?:warn|40\\b)|\\[warn|\\bW\\d{4} |Warning:)");
    private static final Pattern CONTINUATION = Pattern.compile("^\\s|\\b(?:DETAIL|HINT): ");

    /** What follows it, indented, describes options in words that sound like errors. */
    private static final Pattern USAGE = Pattern.compile("Usage(?: of .*)?:.*|(?:Global )?Flags:|Options:");

    private record Line(String text, boolean isError, boolean isRoutine, boolean continues) {
        static Line of(String raw) {
            boolean isRoutine = ROUTINE.matcher(raw).find();
            return new Line(
                    raw.strip(),
                    !isRoutine && ERROR.matcher(raw).find(),
                    isRoutine,
                    !isRoutine && CONTINUATION.matcher(raw).find());
        }
    }

    /** Without blank lines and stack frames. */
    private final List<Line> lines;

    private final List<Line> failure;

    /** @param traceback where the last chain of Python's exceptions begins; -1 if there is none */
    private ProgramLog(List<Line> lines, int traceback) {
        this.lines = lines;
        this.failure = lastFailure(lines, traceback);
    }

    /** The text is masked whole, since a key runs over many lines. */
    public static ProgramLog of(String text) {
        List<String> all =
                SecretValues.mask(COLOUR.matcher(text).replaceAll("")).lines().toList();
        List<Line> kept = new ArrayList<>();
        boolean inBlock = false;
        boolean isChained = false;
        int traceback = -1;
        for (String raw : all.subList(Math.max(0, all.size() - MAX_LINES), all.size())) {
            String line = Text.clip(TIMESTAMP.matcher(raw).replaceFirst(""), MAX_LINE_LENGTH);
            boolean beginsTraceback = TRACEBACK.matcher(line).find();
            traceback = beginsTraceback && !isChained ? kept.size() : traceback;
            isChained = CHAINED.matcher(line).lookingAt() || (isChained && line.isBlank());
            // Python quotes the source under each frame.
            inBlock = beginsTraceback || USAGE.matcher(line).matches() || (inBlock && line.matches("\\s.*"));
            if (!inBlock && !isChained && !FRAME.matcher(line).matches()) {
                kept.add(Line.of(line));
            }
        }
        return new ProgramLog(kept, traceback);
    }

    /** From the first of the errors that the log ends with, to its last error and the lines that explain that. */
    private static List<Line> lastFailure(List<Line> lines, int traceback) {
        int last = lines.size() - 1;
        while (last >= 0 && !mayHaveEndedIt(lines.get(last), last == lines.size() - 1)) {
            last--;
        }
        if (last < 0 || lines.size() - last > AFTERWORD) {
            return List.of();
        }
        // A server that runs the program reports its worker's end after the traceback.
        boolean endsInTraceback = traceback >= 0 && traceback <= last && last - traceback <= AFTERWORD;
        int first = endsInTraceback ? traceback : firstErrorBefore(lines, last);
        int end = last + 1;
        while (end < lines.size()
                && (lines.get(end).continues()
                        || (end == last + 1 && lines.get(last).text().endsWith(":")))) {
            end++;
        }
        return lines.subList(first, end).stream()
                .filter(line -> !line.isRoutine())
                .toList();
    }

    /** A program that went on after a warning did not end of it. */
    private static boolean mayHaveEndedIt(Line line, boolean isLast) {
        return line.isError() && (isLast || !WARNING.matcher(line.text()).find());
    }

    private static int firstErrorBefore(List<Line> lines, int last) {
        int first = last;
        for (int i = last - 1; i >= 0 && !CRASH.matcher(lines.get(first).text()).find(); i--) {
            if (lines.get(i).isError()) {
                first = i;
            } else if (!lines.get(i).continues()) {
                break;
            }
        }
        return first;
    }

    /** The errors that it ends with, oldest first. Empty if it ends with none. */
    public List<String> failure() {
        return texts(failure.stream());
    }

    /** At most so many, in their order: the root cause, the last error and the first, the other errors, and what explains them. */
    public List<String> tellingLines(int limit) {
        List<String> pool = withoutRepeats(texts((failure.isEmpty() ? lines : failure).stream()));
        List<String> errors =
                failure.isEmpty() ? pool : withoutRepeats(texts(failure.stream().filter(Line::isError)));
        Stream<String> foremost = failure.isEmpty()
                ? Stream.empty()
                : Stream.concat(rootCause(errors).stream(), Stream.of(errors.get(errors.size() - 1), errors.get(0)));
        Stream<String> fromTheEnd = IntStream.range(0, errors.size()).mapToObj(i -> errors.get(errors.size() - 1 - i));
        List<String> chosen = Stream.of(foremost, fromTheEnd, pool.stream())
                .flatMap(some -> some)
                .distinct()
                .limit(limit)
                .toList();
        return pool.stream().filter(chosen::contains).toList();
    }

    private static List<String> texts(Stream<Line> lines) {
        return lines.map(Line::text).toList();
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
