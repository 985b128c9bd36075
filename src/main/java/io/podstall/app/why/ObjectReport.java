package io.podstall.app.why;

import static java.util.stream.Collectors.joining;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Explanation;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Leads;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Names;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Text;
import io.podstall.output.report.JsonReport;
import io.podstall.output.report.LeadsReport;
import io.podstall.output.report.PodDetailsReport;
import io.podstall.output.report.PodSummary;
import io.podstall.output.report.TableReport;
import io.podstall.output.report.Terminal;
import io.podstall.output.report.TerminalWriter;
import io.podstall.output.report.Timeline;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A workload, a node, a namespace, a claim or a pod that has gone, for the person on call. */
public final class ObjectReport {
    private static final int MAX_CAUSES = 3;
    private static final int MAX_EVENTS = 5;

    private ObjectReport() {}

    public static String render(ObjectDetails details, Leads leads, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        out.headline(details.subject().title() + " " + state(details), details.isInTrouble(), details.isWell());
        out.line("");
        if (!details.findingsView().incidents().isEmpty()) {
            out.paragraph("Status", "it " + details.condition().state());
        }
        // A cache has pods only while it is at work, and none of them is meant to become Ready.
        boolean serves = !details.subject().kind().equals(ResourceKind.IMAGE_CACHE.kind());
        out.paragraphs(
                "Pods",
                Stream.of(counts(details.pods()).entrySet().stream()
                                .filter(count -> count.getValue() > 0
                                        || (serves && count.getKey().equals("ready")))
                                .map(count ->
                                        count.getValue() + " " + count.getKey().replace("notReady", "not ready"))
                                .collect(joining(", ")))
                        .filter(counts -> !counts.isEmpty()));
        out.evidence(evidence(details));
        Timeline.write(moments(details), details.findingsView().at(), out);
        out.paragraphs("Also", details.unwell().stream().map(PodSummary::new).map(PodSummary::sentence));
        if (!details.condition().advice().isEmpty()) {
            out.paragraph("Next", details.condition().advice());
        }
        TableReport.explain(details.findingsView(), out);
        if (details.findingsView().incidents().isEmpty()) {
            details.unwell().stream()
                    .filter(pod -> !pod.pending().isEmpty())
                    .findFirst()
                    .ifPresent(pod -> PodDetailsReport.writePending(pod, out));
        }
        LeadsReport.write(leads, out);
        return out.finish(details.findingsView().notExamined());
    }

    public static Object json(ObjectDetails details) {
        return new JsonMap()
                .with("subject", details.subject())
                .with("healthy", details.isWell())
                .with("state", state(details))
                .with("status", details.condition().state())
                .with("evidence", Evidence.lines(evidence(details)))
                .with("advice", details.condition().advice())
                .with("podCounts", counts(details.pods()))
                .with("unwell", Json.array(details.unwell(), ObjectReport::unwell))
                .with("timeline", Timeline.json(moments(details)))
                .withAll(JsonReport.of(details.findingsView()));
    }

    private static Object unwell(PodDetails details) {
        return Json.object(
                "subject",
                details.pod().subject(),
                "state",
                new PodSummary(details).state(),
                "suspected",
                Json.array(details.pending(), JsonReport::suspected));
    }

    public static String render(GonePod pod, Terminal terminal) {
        TerminalWriter out = new TerminalWriter(terminal);
        boolean hasCause = !pod.explanation().clues().isEmpty();
        out.headline(pod.subject().qualifiedName() + " " + state(pod), hasCause, false);
        out.line("");
        Timeline.write(Timeline.of(pod.events()), pod.at(), out);
        for (Explanation.Clue clue : pod.explanation().clues()) {
            out.heading(TerminalWriter.title(clue.kind(), clue.cause(), clue.details()));
            out.evidence(clue.evidence());
            out.advice(clue.advice(), clue.kind(), clue.cause());
        }
        return out.finish(List.of());
    }

    public static Object json(GonePod pod) {
        return new JsonMap()
                .with("subject", pod.subject())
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

    private static String state(ObjectDetails details) {
        List<Incident> incidents = details.findingsView().incidents();
        if (incidents.isEmpty()) {
            return (details.isWell() ? "is healthy: it " : "")
                    + details.condition().state();
        }
        return "has " + Text.count(incidents.size(), "incident") + ": "
                + Text.some(
                        incidents.stream()
                                .map(incident -> incident.findings().get(0).fullCause())
                                .distinct()
                                .toList(),
                        MAX_CAUSES);
    }

    private static List<Evidence> evidence(ObjectDetails details) {
        List<Pod> restarted = details.pods().stream()
                .filter(pod -> pod.restarts() > 0 && !pod.phase().isTerminal())
                .toList();
        Stream<Evidence> restarts = restarted.stream()
                .max(Comparator.comparingInt(Pod::restarts))
                .map(most -> Evidence.seen(
                        "pod " + most.name() + " has been restarted " + Text.count(most.restarts(), "time")
                                + (restarted.size() == 1
                                        ? ""
                                        : ", and " + Text.count(restarted.size() - 1, "other") + " no more often")))
                .stream();
        return Stream.concat(details.condition().evidence().stream(), restarts).toList();
    }

    /** The latest few, and only where the object itself is not well. */
    private static List<Timeline.Moment> moments(ObjectDetails details) {
        return details.condition().health() == ObjectDetails.Health.WELL
                ? List.of()
                : Timeline.of(details.events().stream()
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
            counts.merge(countedAs(pod), 1, Integer::sum);
        }
        return counts;
    }

    private static String countedAs(Pod pod) {
        if (pod.deletion() != null) {
            return "terminating";
        }
        return switch (pod.phase()) {
            case SUCCEEDED -> "succeeded";
            case FAILED -> "failed";
            default -> pod.isReady() ? "ready" : "notReady";
        };
    }
}
