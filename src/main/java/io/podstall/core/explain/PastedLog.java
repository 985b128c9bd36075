package io.podstall.core.explain;

import static java.util.stream.Collectors.joining;

import io.podstall.model.util.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;

/** The last lines of what may be a program's log. */
public final class PastedLog {
    /** One of its entries, or the command that prints a journal. */
    static final Pattern KUBELETS_JOURNAL =
            Pattern.compile("kubelet[\\w.-]{0,20}\\[\\d+]: |[$#%] *(?:sudo )?journalctl ");

    private static final int MAX_LINES = 1000;
    private static final int MAX_LINE_LENGTH = 1000;

    /** @param inRecord it begins with a time, or continues a line that does */
    private record Line(String text, boolean inRecord) {
        boolean isAKubelets() {
            return KUBELETS_JOURNAL.matcher(text).find()
                    || (inRecord && PastedMessage.of(text, true).namesAPod());
        }
    }

    final Prompt command;
    private final Deque<Line> lines = new ArrayDeque<>();
    private boolean endsFatally;

    PastedLog(Prompt command) {
        this.command = command;
    }

    /** A line that begins no record, such as a stack frame, belongs to the one before it. */
    void add(String line, boolean inRecord, boolean beginsRecord) {
        if (lines.size() == MAX_LINES) {
            lines.removeFirst();
        }
        lines.add(new Line(Text.clipCompactly(line, MAX_LINE_LENGTH), inRecord));
        boolean goesOn = beginsRecord && !Trouble.isLoggedError(line);
        endsFatally = Trouble.isFatal(line) || (endsFatally && !goesOn);
    }

    /** Empty unless the text names it. */
    public String pod() {
        return command.loggedPod();
    }

    /** It is not masked yet. A kubelet's records are left out, since they tell of every pod on its node. */
    public String text() {
        if (command.printsLog() || showsAnEnd() || lines.stream().noneMatch(Line::isAKubelets)) {
            return lines.stream().map(Line::text).collect(joining("\n"));
        }
        return lines.stream()
                .filter(line -> !line.inRecord() && !line.isAKubelets())
                .map(Line::text)
                .collect(joining("\n"));
    }

    /** Whether it shows by itself that its program has ended. A kubelet's log has other things to tell. */
    public boolean showsAnEnd() {
        return command.asksForEndedRun()
                || (endsFatally && lines.stream().noneMatch(line -> line.text().contains("kubelet")));
    }
}
