package io.podstall.codec;

import java.io.IOException;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the documents in a paste or a dump, one section after another. Prompts and code fences part the sections. What
 * else is no part of a document reads as an empty line, so that line numbers hold.
 */
final class Sections extends Reader {
    private static final Pattern FENCE = Pattern.compile("(?m)^(```|~~~)[\\w -]*$");
    private static final Pattern DOCUMENT = Pattern.compile("(?m)^\\s*(?:\\{|apiVersion:|kind:|metadata:|items:)");
    private static final Pattern PROMPT = Pattern.compile(
            "(?:(?:PS [^>]*>|[A-Z]:\\\\[^>]*>|(?:\\(\\S+\\) )?(?:\\[[^]]*]|[\\w.-]+@\\S+(?: \\S+)?? ?|[~/]\\S*|(?:ba|z)?sh-[\\d.]+)[$#%>]|[$%❯➜λ])(?: .*)?"
                    + "|(?:[#>] ?)?(?:sudo )?(?:kubectl|oc|k|microk8s) +[a-z-].*)");
    private static final Pattern CHATTER =
            Pattern.compile("(?:Warning: |[IWE]\\d{4} \\d\\d:|No resources found|Cluster info dumped to ).*");
    private static final Pattern ELISION = Pattern.compile("\\s*[\\[(<]?(?:\\.{3,}|…|snip|truncated)[])>]?,?\\s*");
    private static final int MAX_ELISION_LENGTH = 80;

    private final Lines lines;
    private final Consumer<String> onLogLine;
    private final boolean fenced;
    private boolean inFence;
    private boolean inLog;
    private boolean skippingLine;
    private boolean sectionOver = true;
    private boolean inputOver;
    private String piece = "";
    private int at;
    private boolean owesNewline;
    private int line;
    private int linesBefore;
    private long lineLength;
    private long objectLength;
    private boolean limitsLines;

    /** The listener is shown the lines of the logs in a dump, with their markers. */
    Sections(Reader text, Consumer<String> onLogLine) throws IOException {
        this.onLogLine = onLogLine;
        lines = new Lines(text);
        String ahead = lines.ahead();
        Matcher fence = FENCE.matcher(ahead);
        // What is outside fences is prose only if no document begins there.
        fenced = fence.find()
                && !DOCUMENT.matcher(ahead).region(0, fence.start()).find();
    }

    /** Moves to the first word of the next section that has one, and returns the line that it is on; or null. */
    @Nullable
    String nextSection() throws IOException {
        while (!inputOver) {
            sectionOver = false;
            while (advance()) {
                if (!piece.isBlank()
                        && !piece.stripLeading().startsWith("#")
                        && !piece.stripLeading().startsWith("//")) {
                    linesBefore = line - 1;
                    objectLength = 0;
                    return piece;
                }
            }
        }
        return null;
    }

    /** Some of what follows that line. */
    String ahead() throws IOException {
        return lines.ahead();
    }

    /** To be added to the line numbers that a parser of this section gives. */
    int linesBefore() {
        return linesBefore;
    }

    void limitLines(boolean limit) {
        limitsLines = limit;
    }

    /** What is read from here on counts toward the size of another object. */
    void objectEnded() {
        objectLength = 0;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        int count = 0;
        while (count < length && (at < piece.length() || owesNewline || advance())) {
            int taken = Math.min(length - count, piece.length() - at);
            piece.getChars(at, at + taken, into, offset + count);
            at += taken;
            count += taken;
            if (count < length && owesNewline) {
                into[offset + count++] = '\n';
                owesNewline = false;
            }
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    /** Takes the next piece, unless the section is over. */
    private boolean advance() throws IOException {
        String next = sectionOver ? null : lines.next();
        inputOver |= !sectionOver && next == null;
        piece = "";
        at = 0;
        owesNewline = false;
        if (next == null) {
            sectionOver = true;
            return false;
        }
        if (lines.startsLine()) {
            line++;
            lineLength = 0;
            skippingLine = isNoise(next);
        }
        if (inLog) {
            onLogLine.accept(next);
        }
        // A log that does not end in a newline has the marker on its last line.
        inLog &= !next.contains("==== END logs for container");
        if (!skippingLine) {
            piece = next;
            checkLength(next);
            if (limitsLines && !lines.endsLine()) {
                piece = next + restOfLine();
            }
        }
        owesNewline = lines.endsLine() && !sectionOver;
        return !sectionOver;
    }

    private boolean isNoise(String text) {
        inLog |= text.startsWith("==== START logs for container");
        if (inLog) {
            return true;
        }
        boolean atMargin = !text.isEmpty() && text.charAt(0) != ' ' && text.charAt(0) != '{';
        if (atMargin && FENCE.matcher(text).matches()) {
            inFence = !inFence;
            sectionOver = true;
        } else if (atMargin && PROMPT.matcher(text).matches()) {
            sectionOver = true;
        }
        return sectionOver
                || (fenced && !inFence)
                || (atMargin && CHATTER.matcher(text).matches())
                || isElision(text);
    }

    /** At the margin YAML would take it for the end of the document, and the rest for another. */
    private static boolean isElision(String text) {
        return text.length() < MAX_ELISION_LENGTH
                && text.indexOf(':') < 0
                && text.indexOf('}') < 0
                && ELISION.matcher(text).matches();
    }

    /** So that a line which is too long is refused before the parser has spent any time on it. */
    private String restOfLine() throws IOException {
        StringBuilder rest = new StringBuilder();
        for (String more = lines.next(); more != null; more = lines.endsLine() ? null : lines.next()) {
            checkLength(more);
            rest.append(more);
        }
        return rest.toString();
    }

    private void checkLength(String more) {
        lineLength += more.length();
        objectLength += more.length();
        if (objectLength > Limits.OBJECT_CHARS) {
            throw new MalformedException("an object at line " + line + " is over the limit of 16 MiB");
        }
        if (limitsLines && lineLength > Limits.YAML_LINE_CHARS) {
            throw new MalformedException("line " + line + " is over the limit of 2 MiB for a line of YAML");
        }
    }

    @Override
    public void close() {}
}
