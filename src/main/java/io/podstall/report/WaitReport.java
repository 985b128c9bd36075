package io.podstall.report;

import io.podstall.codec.JsonMap;
import io.podstall.model.Text;
import io.podstall.model.WaitResult;
import java.util.List;

/** A wait's progress and its result. */
public final class WaitReport {
    private static final int MAX_CAUSES = 3;

    private WaitReport() {}

    /** One line, which changes only when something has. */
    public static String progress(WaitResult result) {
        List<String> causes = result.assessment().incidents().stream()
                .map(incident ->
                        incident.kind().summary().apply(incident.findings().size()) + " (" + incident.cause() + ")")
                .toList();
        return result.state() + (causes.isEmpty() ? "" : "; " + Text.some(causes, MAX_CAUSES));
    }

    public static String render(WaitResult result, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        String prefix = result.outcome() == WaitResult.Outcome.TIMED_OUT ? "Timed out: " : "";
        boolean isDone = result.outcome() == WaitResult.Outcome.DONE;
        out.headline(prefix + ObjectReport.name(result.subject()) + " " + result.state(), !isDone, isDone);
        TableReport.explain(result.assessment(), out);
        return out.finish(result.assessment().notExamined());
    }

    public static Object json(WaitResult result) {
        return new JsonMap()
                .with("subject", JsonMap.of(result.subject()))
                .with("outcome", result.outcome())
                .with("state", result.state())
                .withAll(JsonReport.of(result.assessment()));
    }
}
