package io.podstall.app.agent;

import io.podstall.features.volumes.Orphans;
import io.podstall.features.volumes.RemainsEvidence;
import io.podstall.model.findings.NodeReport;
import io.podstall.model.util.Text;
import io.podstall.output.report.Terminal;
import io.podstall.output.report.TerminalWriter;
import java.util.List;

/** What is left in one pod's directory, for a person on its node. */
public final class RemainsReport {
    private RemainsReport() {}

    public static String render(NodeReport.Remains remains, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        String directory = Text.printable(remains.directory());
        if (remains.isEmpty()) {
            out.line(terminal.calm("No mount or file") + " is left in the volumes of " + directory);
        } else {
            RemainsEvidence found = new RemainsEvidence(remains);
            out.line(terminal.bold("What is left in " + directory));
            out.evidence(found.evidence());
            out.paragraph("Next", "If the pod has stopped: " + Orphans.stuckAdvice(found));
        }
        return out.finish(List.of());
    }
}
