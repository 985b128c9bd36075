package io.podstall.app.rollout;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Leads;
import io.podstall.model.util.Text;
import io.podstall.output.report.JsonReport;
import io.podstall.output.report.LeadsReport;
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
                .map(incident -> incident.kind().summary().apply(incident.subjects()) + " ("
                        + incident.findings().get(0).fullCause() + ")")
                .toList();
        return result.state() + (causes.isEmpty() ? "" : "; " + Text.some(causes, MAX_CAUSES));
    }

    /** The findings are the release's, with what the leads add. */
    public static String render(Release release, FindingsView findings, Leads leads, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        WaitResult decisive = release.decisive();
        boolean isDone = release.outcome() == WaitResult.Outcome.DONE;
        boolean isOfSeveral = release.results().size() > 1;
        String prefix = release.outcome() == WaitResult.Outcome.TIMED_OUT ? "Timed out: " : "";
        out.headline(
                isDone && isOfSeveral ? "All " + release.results().size() + " are done" : prefix + sentence(decisive),
                !isDone,
                isDone);
        if (isOfSeveral) {
            out.line("");
            release.results()
                    .forEach(result -> out.paragraph(release.outcomeOf(result).toString(), sentence(result)));
        }
        TableReport.explain(findings, out);
        LeadsReport.write(leads, out);
        return out.finish(findings.notExamined());
    }

    private static String sentence(WaitResult result) {
        return result.subject().title() + " " + result.state();
    }

    public static Object json(Release release, FindingsView findings, Leads leads) {
        JsonMap report = json(release, release.decisive())
                .with("targets", Json.array(release.results(), result -> json(release, result)));
        return LeadsReport.json(report.withAll(JsonReport.of(findings)), leads);
    }

    private static JsonMap json(Release release, WaitResult result) {
        return new JsonMap()
                .with("subject", result.subject())
                .with("outcome", release.outcomeOf(result))
                .with("state", result.state());
    }
}
