package io.podstall.core.explain;

import io.podstall.model.util.Text;
import java.util.ArrayDeque;
import java.util.Deque;

/** The last lines of what may be a program's log. */
public final class PastedLog {
    private static final int MAX_LINES = 1000;
    private static final int MAX_LINE_LENGTH = 1000;

    final Prompt command;
    private final Deque<String> lines = new ArrayDeque<>();
    private boolean endsFatally;

    PastedLog(Prompt command) {
        this.command = command;
    }

    /** A line that begins no record, such as a stack frame, belongs to the one before it. */
    void add(String line, boolean beginsRecord) {
        if (lines.size() == MAX_LINES) {
            lines.removeFirst();
        }
        lines.add(Text.clipCompactly(line, MAX_LINE_LENGTH));
        boolean goesOn = beginsRecord && !Trouble.isLoggedError(line);
        endsFatally = Trouble.isFatal(line) || (endsFatally && !goesOn);
    }

    /** Empty unless the text names it. */
    public String pod() {
        return command.loggedPod();
    }

    /** It is not masked yet. */
    public String text() {
        return String.join("\n", lines);
    }

    /** Whether it shows by itself that its program has ended. A kubelet's log has other things to tell. */
    public boolean showsAnEnd() {
        return command.asksForEndedRun() || (endsFatally && lines.stream().noneMatch(line -> line.contains("kubelet")));
    }
}
