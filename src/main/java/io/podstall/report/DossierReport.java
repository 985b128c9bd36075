package io.podstall.report;

import static java.util.stream.Collectors.joining;

import io.podstall.model.Dossier;
import io.podstall.model.Finding;
import io.podstall.model.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** One pod for the person on call: the answer first, then how it came about, then what to do. */
public final class DossierReport {
    private DossierReport() {}

    public static String render(Dossier dossier, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        PodSummary summary = new PodSummary(dossier);
        out.headline(summary.sentence(), !dossier.findings().isEmpty(), summary.isWell());
        out.line("");
        Timeline.write(summary.moments(), dossier.at(), out);
        out.field("Peers", dossier.peers().stream().map(DossierReport::describe).toList());

        for (Finding finding : dossier.findings()) {
            out.heading(finding.cause() + " (" + finding.kind() + ")");
            dossier.incidents().stream()
                    .filter(incident -> incident.findings().contains(finding))
                    .forEach(out::blame);
            out.diagnosis(finding);
        }
        for (Dossier.Brewing brewing : dossier.brewing()) {
            out.heading(brewing.finding().cause()
                    + (brewing.due().equals(Instant.MAX)
                            ? " (" + brewing.finding().kind() + "): not reported as a finding"
                            : ": a finding in " + Times.format(Duration.between(dossier.at(), brewing.due()))
                                    + " if it lasts"));
            out.diagnosis(brewing.finding());
        }
        if (!summary.isWell()) {
            out.line("");
            out.paragraph("Force", summary.forcing());
            out.field("Run", List.of(summary.nextCommand()));
        }
        return out.finish(dossier.notExamined());
    }

    private static String describe(Dossier.PeerGroup peers) {
        String counts = Stream.of(
                        peers.started() + " started",
                        peers.notStarted() + " not started",
                        peers.terminating() + " terminating")
                .filter(count -> !count.startsWith("0 "))
                .collect(joining(", "));
        return peers.sharing() + ": " + (counts.isEmpty() ? "no other pod" : counts);
    }
}
