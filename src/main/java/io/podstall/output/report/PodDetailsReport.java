package io.podstall.output.report;

import static java.util.stream.Collectors.joining;

import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Leads;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One pod for the person on call: the answer first, then how it came about, then what to do. */
public final class PodDetailsReport {
    private PodDetailsReport() {}

    public static String render(PodDetails details, Leads leads, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        PodSummary summary = new PodSummary(details);
        out.headline(summary.sentence(), summary.isInTrouble(), summary.isWell());
        out.line("");
        Timeline.write(summary.moments(), details.at(), out);
        out.field(
                "Peers",
                details.peers().stream().map(PodDetailsReport::describe).toList());

        for (Finding finding : details.findings()) {
            out.heading(TerminalWriter.title(finding.kind(), finding.cause(), finding.details()));
            details.incidents().stream()
                    .filter(incident -> incident.findings().contains(finding))
                    .forEach(out::blame);
            out.diagnosis(finding);
        }
        writePending(details, out);
        LeadsReport.write(leads, out);
        if (!summary.isWell()) {
            out.line("");
            summary.forcing().ifPresent(verdict -> out.paragraph("Force", verdict));
            out.field("Run", List.of(summary.nextCommand()));
        }
        return out.finish(details.notExamined());
    }

    /** What is not a finding, or not yet. */
    public static void writePending(PodDetails details, TerminalWriter out) {
        for (PodDetails.PendingFinding pending : details.pending()) {
            out.heading(pending.finding().fullCause()
                    + (pending.due().equals(Times.NEVER)
                            ? " (" + pending.finding().kind() + "): not reported as a finding"
                            : ": a finding in " + Times.format(Duration.between(details.at(), pending.due()))
                                    + " if it lasts"));
            out.diagnosis(pending.finding());
        }
    }

    private static String describe(PodDetails.PeerGroup peers) {
        String counts = Stream.of(
                        peers.started() + " started",
                        peers.notStarted() + " not started",
                        peers.terminating() + " terminating")
                .filter(count -> !count.startsWith("0 "))
                .collect(joining(", "));
        return peers.sharing() + ": " + (counts.isEmpty() ? "no other pod" : counts);
    }
}
