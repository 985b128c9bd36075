package io.podstall.report;

import static java.util.stream.Collectors.joining;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.model.Dossier;
import io.podstall.model.Event;
import io.podstall.model.Evidence;
import io.podstall.model.Explanation;
import io.podstall.model.GonePod;
import io.podstall.model.Incident;
import io.podstall.model.Names;
import io.podstall.model.ObjectDossier;
import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.Subject;
import io.podstall.model.Text;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A workload, a node, a namespace, a claim or a pod that has gone, for the person on call. */
public final class ObjectReport {
    private static final int MAX_CAUSES = 3;
    private static final int MAX_EVENTS = 5;

    private ObjectReport() {}

    static String name(Subject subject) {
        return subject.kind().toLowerCase(Locale.ROOT) + " " + subject.qualifiedName();
    }

    public static String render(ObjectDossier dossier, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        out.headline(name(dossier.subject()) + " " + state(dossier), dossier.isInTrouble(), dossier.isWell());
        out.line("");
        if (!dossier.assessment().incidents().isEmpty()) {
            out.paragraph("Status", "it " + dossier.condition().state());
        }
        out.paragraph(
                "Pods",
                counts(dossier.pods()).entrySet().stream()
                        .filter(count -> count.getValue() > 0 || count.getKey().equals("ready"))
                        .map(count -> count.getValue() + " " + count.getKey().replace("notReady", "not ready"))
                        .collect(joining(", ")));
        out.evidence(dossier.condition().evidence());
        Timeline.write(moments(dossier), dossier.assessment().at(), out);
        out.paragraphs("Also", dossier.unwell().stream().map(PodSummary::new).map(PodSummary::sentence));
        if (!dossier.condition().advice().isEmpty()) {
            out.paragraph("Next", dossier.condition().advice());
        }
        TableReport.explain(dossier.assessment(), out);
        return out.finish(dossier.assessment().notExamined());
    }

    public static Object json(ObjectDossier dossier) {
        return new JsonMap()
                .with("subject", JsonMap.of(dossier.subject()))
                .with("healthy", dossier.isWell())
                .with("state", state(dossier))
                .with("status", dossier.condition().state())
                .with("evidence", Evidence.lines(dossier.condition().evidence()))
                .with("advice", dossier.condition().advice())
                .with("podCounts", counts(dossier.pods()))
                .with("unwell", Json.array(dossier.unwell(), ObjectReport::unwell))
                .with("timeline", Timeline.json(moments(dossier)))
                .withAll(JsonReport.of(dossier.assessment()));
    }

    private static Object unwell(Dossier dossier) {
        return Json.object("subject", JsonMap.of(dossier.pod().subject()), "state", new PodSummary(dossier).state());
    }

    public static String render(GonePod pod, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        boolean hasCause = !pod.explanation().clues().isEmpty();
        out.headline(pod.subject().qualifiedName() + " " + state(pod), hasCause, false);
        out.line("");
        Timeline.write(Timeline.of(pod.events()), pod.at(), out);
        for (Explanation.Clue clue : pod.explanation().clues()) {
            out.heading(clue.cause() + " (" + clue.kind() + ")");
            out.evidence(clue.evidence());
            out.advice(clue.advice(), clue.kind(), clue.cause());
        }
        return out.finish(List.of());
    }

    public static Object json(GonePod pod) {
        return new JsonMap()
                .with("subject", JsonMap.of(pod.subject()))
                .with("gone", true)
                .with("healthy", false)
                .with("state", state(pod))
                .with("findings", JsonReport.of(pod.explanation()).get("findings"))
                .with("timeline", Timeline.json(Timeline.of(pod.events())))
                .with("at", pod.at());
    }

    private static String state(GonePod pod) {
        List<String> causes = pod.explanation().clues().stream()
                .map(Explanation.Clue::cause)
                .distinct()
                .toList();
        return "has gone, and its Events show " + (causes.isEmpty() ? "no known cause" : Text.some(causes, MAX_CAUSES));
    }

    private static String state(ObjectDossier dossier) {
        List<Incident> incidents = dossier.assessment().incidents();
        if (incidents.isEmpty()) {
            return (dossier.isWell() ? "is healthy: it " : "")
                    + dossier.condition().state();
        }
        return "has " + Text.count(incidents.size(), "incident") + ": "
                + Text.some(incidents.stream().map(Incident::cause).distinct().toList(), MAX_CAUSES);
    }

    /** The latest few, and only where the object itself is not well. */
    private static List<Timeline.Moment> moments(ObjectDossier dossier) {
        return dossier.condition().health() == ObjectDossier.Health.WELL
                ? List.of()
                : Timeline.of(dossier.events().stream()
                        .filter(event -> !event.reporter().equals(Names.REPORTER))
                        .sorted(Comparator.comparing(Event::lastSeen).reversed())
                        .limit(MAX_EVENTS)
                        .toList());
    }

    /** What still serves, and what does not. */
    private static Map<String, Integer> counts(List<Pod> pods) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        Stream.of("ready", "notReady", "terminating", "succeeded", "failed").forEach(name -> counts.put(name, 0));
        for (Pod pod : pods) {
            counts.merge(
                    pod.deletion() != null
                            ? "terminating"
                            : pod.phase() == Phase.SUCCEEDED
                                    ? "succeeded"
                                    : pod.phase() == Phase.FAILED ? "failed" : pod.isReady() ? "ready" : "notReady",
                    1,
                    Integer::sum);
        }
        return counts;
    }
}
