package io.podstall.app.rollout;

import io.podstall.codec.JsonMap;
import io.podstall.model.util.Text;
import io.podstall.output.report.JsonReport;
import io.podstall.output.report.TableReport;
import io.podstall.output.report.Terminal;
import io.podstall.output.report.TerminalWriter;
import java.util.List;

/** A wait's progress and its result. */
public final class WaitReport {
    private static final int MAX_CAUSES = 3;

    private WaitReport() {}

    /** One line, which changes only when something has. */
    public static String progress(WaitResult result) {
        List<String> causes = result.findingsView().incidents().stream()
                .map(incident -> incident.kind().summary().apply(incident.subjects()) + " (" + incident.cause() + ")")
                .toList();
        return result.state() + (causes.isEmpty() ? "" : "; " + Text.some(causes, MAX_CAUSES));
    }

    public static String render(WaitResult result, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        String prefix = result.outcome() == WaitResult.Outcome.TIMED_OUT ? "Timed out: " : "";
        boolean isDone = result.outcome() == WaitResult.Outcome.DONE;
        out.headline(prefix + result.subject().title() + " " + result.state(), !isDone, isDone);
        TableReport.explain(result.findingsView(), out);
        return out.finish(result.findingsView().notExamined());
    }

    public static Object json(WaitResult result) {
        return new JsonMap()
                .with("subject", result.subject())
                .with("outcome", result.outcome())
                .with("state", result.state())
                .withAll(JsonReport.of(result.findingsView()));
    }
}
