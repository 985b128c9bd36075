package io.podstall.output.report;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.model.findings.Leads;
import java.util.List;

/** The logs and the changes, below the findings that they bear on. */
public final class LeadsReport {
    private LeadsReport() {}

    public static void write(Leads leads, TerminalWriter out) {
        leads.logs().stream().filter(log -> !log.lines().isEmpty()).forEach(log -> write(log, out));
        leads.changes().forEach(change -> write(change, out));
    }

    private static void write(Leads.RunLog log, TerminalWriter out) {
        out.heading("The log of " + log.pod().qualifiedName() + ", container " + log.container() + ", before exit code "
                + log.exitCode());
        out.paragraphs("Log", log.lines().stream());
        if (log.subcause() != null && log.explains() == null) {
            out.paragraph("Next", log.subcause().name() + ": " + log.subcause().advice());
        }
    }

    private static void write(Leads.TemplateChange change, TerminalWriter out) {
        out.heading("What changed in " + change.workload().title());
        out.paragraph("Revision", change.summary());
        out.paragraphs("Changed", change.differences().stream());
        out.field("Undo", change.rollback().isEmpty() ? List.of() : List.of(change.rollback()));
    }

    /** The report, with the leads beside its own fields. */
    public static Object json(Object report, Leads leads) {
        return JsonMap.of(report)
                .with("logs", Json.array(leads.logs(), LeadsReport::json))
                .with("changes", leads.changes());
    }

    private static Object json(Leads.RunLog log) {
        return new JsonMap()
                .with("pod", log.pod())
                .with("container", log.container())
                .with("exitCode", log.exitCode())
                .with("subcause", log.subcause() == null ? null : log.subcause().name())
                .with("lines", log.lines());
    }
}
