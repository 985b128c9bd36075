package io.podstall.app.repair;

import io.podstall.core.repair.Guards;
import io.podstall.core.repair.Repair;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.ObjectRef;
import io.podstall.output.report.TableReport;
import io.podstall.output.report.Terminal;
import io.podstall.output.report.TerminalWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What podstall proposes for one object.
 *
 * @param findingsView the findings that concern the object
 * @param verdicts one for each repair that was considered
 * @param repair the first that passed its rehearsal; null if none did
 */
public record Proposal(
        ObjectRef target,
        FindingsView findingsView,
        List<Verdict> verdicts,
        @Nullable Repair repair,
        Guards guards) {
    /** Whether somebody who agreed to the other has agreed to this. */
    boolean isSameAs(Proposal other) {
        return repair != null
                && other.repair != null
                && repair.about().key().equals(other.repair.about().key());
    }

    public String render(Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        String headline = repair != null
                ? repair.about().repairType() + " is proposed for " + target
                : "No repair " + (verdicts.isEmpty() ? "is proposed for " : "can be made now for ") + target;
        out.headline(headline, false, false);
        TableReport.explain(findingsView.mapping(finding -> finding.withVerdict(null)), out);
        if (!verdicts.isEmpty()) {
            out.line("");
            out.paragraphs("Repair", verdicts.stream().map(Proposal::describe));
        }
        return out.finish(verdicts.isEmpty() ? List.of(whyNothingIsProposed()) : List.of());
    }

    private String whyNothingIsProposed() {
        return findingsView.incidents().isEmpty()
                ? "it has no finding. A fault becomes one only after its threshold under detect, which repair does not skip; podstall why shows one that is on its way."
                : "no repair fits what was found. docs/remediation.md says what each repair needs.";
    }

    private static String describe(Verdict verdict) {
        return verdict.outcome() == Verdict.Outcome.DRY_RUN
                ? verdict.repairType() + " " + verdict.detail()
                : verdict.summary();
    }
}
