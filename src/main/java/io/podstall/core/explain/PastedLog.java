package io.podstall.core.explain;

import io.podstall.model.util.Text;
import java.util.ArrayDeque;
import java.util.Deque;

/** The last lines of what may be a program's log. */
public final class PastedLog {
    private static final int MAX_LINES = 1000;
    private static final int MAX_LINE_LENGTH = 1000;

    private final Deque<String> lines = new ArrayDeque<>();
    private final boolean ofEndedRun;

    PastedLog(boolean ofEndedRun) {
        this.ofEndedRun = ofEndedRun;
    }

    void add(String line) {
        if (lines.size() == MAX_LINES) {
            lines.removeFirst();
        }
        lines.add(Text.clipCompactly(line, MAX_LINE_LENGTH));
    }

    /** It is not masked yet. */
    public String text() {
        return String.join("\n", lines);
    }

    /** Whether it shows by itself that its program has ended. A kubelet's log has other things to tell. */
    public boolean showsAnEnd() {
        return ofEndedRun
                || (lines.stream().anyMatch(Trouble::isFatal)
                        && lines.stream().noneMatch(line -> line.contains("kubelet")));
    }
}
