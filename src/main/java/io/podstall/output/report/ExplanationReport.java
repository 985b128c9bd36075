package io.podstall.output.report;

import io.podstall.model.findings.Explanation;
import io.podstall.model.util.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a pasted text shows, for a person. */
public final class ExplanationReport {
    private static final int MAX_SUBJECTS_LISTED = 8;

    private ExplanationReport() {}

    public static String render(Explanation explanation, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        Map<String, List<Explanation.Clue>> byCause = explanation.clues().stream()
                .collect(Collectors.groupingBy(
                        clue -> TerminalWriter.title(clue.kind(), clue.cause(), clue.details()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        if (!byCause.isEmpty()) {
            out.line(terminal.alarm(Text.count(byCause.size(), "cause")) + " in this text");
        } else if (explanation.undecided()) {
            out.line("This text shows trouble, but not its cause");
        } else {
            out.line("No known cause in this text");
        }

        byCause.forEach((title, clues) -> {
            Explanation.Clue first = clues.get(0);
            int count = clues.stream().mapToInt(Explanation.Clue::count).sum();
            out.heading(title + (count > 1 ? ", " + count + " times" : ""));
            List<String> subjects = clues.stream()
                    .map(Explanation.Clue::subject)
                    .map(subject -> subject.name().isEmpty() ? subject.uid() : subject.qualifiedName())
                    .filter(name -> !name.isEmpty())
                    .toList();
            if (!subjects.isEmpty()) {
                out.paragraph(
                        first.subject().kind().equals("Pod") ? "Pods" : "Where",
                        Text.some(subjects, MAX_SUBJECTS_LISTED));
            }
            out.evidence(first.evidence());
            out.advice(first.advice(), first.kind(), first.cause());
        });
        return out.finish(explanation.notes());
    }
}
