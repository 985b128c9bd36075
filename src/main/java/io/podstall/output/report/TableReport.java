package io.podstall.output.report;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Leads;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The findings for a person: the incidents at a glance, then each with its evidence and the next step. */
public final class TableReport {
    private static final int MAX_INCIDENTS_EXPLAINED = 20;
    private static final int MAX_SUBJECTS_LISTED = 8;
    private static final int MAX_PODS_NAMED = 20;

    private TableReport() {}

    /** The scope says what was looked at, as in "among 3 pods in namespace shop". */
    public static String render(FindingsView findingsView, Leads leads, String scope, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        String seen = " " + Text.printable(scope) + ", as of " + Times.format(findingsView.at());
        if (findingsView.incidents().isEmpty()) {
            out.line(terminal.calm("Nothing found") + seen);
        } else {
            out.line(terminal.alarm(Text.count(findingsView.incidents().size(), "incident")) + seen);
            List<String> table = overview(findingsView);
            out.line("");
            out.line(terminal.dim(table.get(0)));
            table.subList(1, table.size()).forEach(out::line);
            explain(findingsView, out);
            LeadsReport.write(leads, out);
        }
        return out.finish(findingsView.notExamined());
    }

    private static List<String> overview(FindingsView findingsView) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("#", "KIND", "CAUSE", "COUNT", "FOR", "BLAME"));
        for (Incident incident : findingsView.incidents()) {
            rows.add(List.of(
                    Integer.toString(rows.size()),
                    incident.kind().toString(),
                    incident.cause(),
                    Integer.toString(incident.subjects()),
                    Times.format(Duration.between(incident.since(), findingsView.at())),
                    TerminalWriter.culprit(incident)));
        }
        return Layout.columns(rows);
    }

    /** Each incident, under a headline that is written already. */
    public static void explain(FindingsView findingsView, TerminalWriter out) {
        List<Incident> incidents = findingsView.incidents();
        for (int i = 0; i < Math.min(incidents.size(), MAX_INCIDENTS_EXPLAINED); i++) {
            explain(i + 1, incidents.get(i), findingsView.at(), out);
        }
        if (incidents.size() > MAX_INCIDENTS_EXPLAINED) {
            out.line("");
            out.line("The first " + MAX_INCIDENTS_EXPLAINED + " are explained above; -o json explains all.");
        }
    }

    private static void explain(int number, Incident incident, Instant now, TerminalWriter out) {
        List<Finding> findings = incident.findings();
        out.heading(number + ". " + findings.get(0).fullCause() + ": "
                + incident.kind().summary().apply(incident.subjects()));
        out.field(findings.stream().allMatch(TableReport::isOfAPod) ? "Pods" : "Where", subjects(findings, now));
        out.paragraphs("Pods", podsBehind(findings).stream());
        out.blame(incident);
        out.diagnosis(findings.get(0));
    }

    private static List<String> subjects(List<Finding> findings, Instant now) {
        List<List<String>> rows = new ArrayList<>();
        for (Finding finding : findings.subList(0, Math.min(findings.size(), MAX_SUBJECTS_LISTED))) {
            rows.add(List.of(
                    kindOf(finding) + finding.subject().qualifiedName(),
                    finding.node() == null ? "" : "on " + finding.node(),
                    "for " + Times.format(Duration.between(finding.since(), now)),
                    rows.isEmpty() && findings.size() > 1 ? "(evidence below)" : ""));
        }
        List<String> listed = new ArrayList<>(Layout.columns(rows));
        if (findings.size() > MAX_SUBJECTS_LISTED) {
            listed.add("and " + (findings.size() - MAX_SUBJECTS_LISTED) + " more; -o json lists all");
        }
        return listed;
    }

    /** Those of the findings that are about a workload or a node. */
    private static Optional<String> podsBehind(List<Finding> findings) {
        List<String> pods = findings.stream()
                .filter(finding -> !isOfAPod(finding))
                .flatMap(finding -> finding.members().stream())
                .filter(member -> member.kind().equals("Pod"))
                .map(Subject::qualifiedName)
                .distinct()
                .toList();
        return pods.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Text.some(pods, MAX_PODS_NAMED) + (pods.size() > MAX_PODS_NAMED ? "; -o json lists all" : ""));
    }

    private static boolean isOfAPod(Finding finding) {
        return finding.subject().kind().equals("Pod");
    }

    private static String kindOf(Finding finding) {
        return isOfAPod(finding) || finding.suspects().equals(Suspects.NODE)
                ? ""
                : finding.subject().kind() + " ";
    }
}
