package io.podstall.output.report;

import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.Subcause;
import io.podstall.model.util.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Lines for a terminal, with labelled fields. All text comes out printable. */
public final class TerminalWriter {
    private static final int LABEL_WIDTH = 10;
    private static final String INDENT = "   ";

    private final Terminal terminal;
    private final List<String> lines = new ArrayList<>();

    public TerminalWriter(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Takes text that is printable already, and may be styled. */
    public void line(String text) {
        lines.add(text);
    }

    /** The answer, coloured by whether it is bad news, good news or neither. */
    public void headline(String text, boolean isInTrouble, boolean isWell) {
        String printable = Text.printable(text);
        if (isInTrouble) {
            lines.add(terminal.alarm(printable));
        } else {
            lines.add(isWell ? terminal.calm(printable) : terminal.bold(printable));
        }
    }

    public void heading(String text) {
        lines.add("");
        lines.add(terminal.bold(Text.printable(text)));
    }

    public void paragraph(String label, String text) {
        field(label, wrap(text, 0));
    }

    public void paragraphs(String label, Stream<String> texts) {
        field(label, texts.flatMap(text -> wrap(text, 0).stream()).toList());
    }

    /** The values are not wrapped, so that a command or a table stays whole. */
    void field(String label, List<String> values) {
        for (int i = 0; i < values.size(); i++) {
            String shown = i == 0 ? label : "";
            lines.add(INDENT
                    + terminal.dim(shown)
                    + " ".repeat(LABEL_WIDTH - shown.length())
                    + Text.printable(values.get(i)));
        }
    }

    public void evidence(List<Evidence> evidence) {
        for (Evidence.Source source : Evidence.Source.values()) {
            paragraphs(
                    source.toString(),
                    evidence.stream().filter(line -> line.source() == source).map(Evidence::text));
        }
    }

    /** What was seen and inferred, and what to do. */
    void diagnosis(Finding finding) {
        evidence(finding.evidence());
        if (finding.verdict() != null) {
            paragraph("Repair", finding.verdict().summary());
        }
        advice(finding.advice(), finding.kind(), finding.cause());
    }

    public void advice(String text, Kind kind, String cause) {
        paragraph("Next", text);
        paragraph("Runbook", Runbooks.of(kind, cause));
    }

    void blame(Incident incident) {
        paragraph("Blame", culprit(incident) + ": " + incident.rationale());
    }

    /** As in "LivenessProbeFailed/WrongPort (CrashLoop)". */
    public static String title(Kind kind, String cause, Map<String, String> details) {
        return Subcause.label(cause, details) + " (" + kind + ")";
    }

    static String culprit(Incident incident) {
        return incident.blame().kind() + " " + incident.blame().name();
    }

    /** Ends the text with the notes. */
    public String finish(List<String> notes) {
        if (!notes.isEmpty()) {
            lines.add("");
            notes.forEach(note -> lines.addAll(Layout.wrap("Note: " + note, terminal.width())));
        }
        return String.join("\n", lines) + "\n";
    }

    /** To the width of a field's value, less so many columns. */
    List<String> wrap(String text, int taken) {
        return Layout.wrap(text, terminal.width() - INDENT.length() - LABEL_WIDTH - taken);
    }
}
