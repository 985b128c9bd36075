package io.podstall.output.report;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Audience;
import io.podstall.model.findings.Cause;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Explanation;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Verdict;
import io.podstall.model.util.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON forms that {@code -o json} and the API share. */
public final class JsonReport {
    private static final int MAX_NAMED = 20;

    private JsonReport() {}

    public static Map<String, @Nullable Object> of(FindingsView findingsView) {
        List<Object> findings = new ArrayList<>();
        for (Incident incident : findingsView.incidents()) {
            String id = incident.id();
            incident.findings().forEach(finding -> findings.add(of(finding, id)));
        }
        return new JsonMap()
                .with("findings", findings)
                .with("incidents", Json.array(findingsView.incidents(), JsonReport::of))
                .with("at", findingsView.at())
                .with("pods", findingsView.pods())
                .with("notExamined", findingsView.notExamined());
    }

    /** A resolved finding belongs to no incident. */
    public static Map<String, @Nullable Object> of(Finding finding, @Nullable String incident) {
        return new JsonMap()
                .with("kind", finding.kind())
                .with("cause", finding.cause())
                .with("subject", finding.subject())
                .withIfAny(
                        "pods",
                        finding.fact(AboutPods.class).map(AboutPods::pods).orElse(List.of()))
                .with("node", finding.node())
                .with("since", finding.since())
                .with("resolvedAt", finding.resolvedAt())
                .with("evidence", Evidence.lines(finding.evidence()))
                .with("advice", finding.advice())
                .with("runbook", Runbooks.of(finding.kind(), finding.cause()))
                .with("details", finding.details())
                .with("remedy", finding.verdict() == null ? null : of(finding.verdict()))
                .with("incident", incident);
    }

    public static Map<String, @Nullable Object> of(Verdict verdict) {
        return new JsonMap()
                .with("action", verdict.repairType())
                .with("outcome", verdict.outcome())
                .with("reason", verdict.reason())
                .with("detail", verdict.detail());
    }

    public static Map<String, @Nullable Object> of(Incident incident) {
        Finding oldest = incident.findings().get(0);
        Stream<String> nodes = incident.findings().stream().map(Finding::node).filter(Objects::nonNull);
        Stream<String> namespaces =
                incident.findings().stream().map(finding -> finding.namespace()).filter(name -> !name.isEmpty());
        int workloads =
                incident.audiences().stream().mapToInt(Audience::workloads).sum();
        return new JsonMap()
                .with("id", incident.id())
                .with("kind", incident.kind())
                .with("cause", incident.cause())
                .with("blame", incident.blame())
                .with("rationale", incident.rationale())
                .with("subjects", incident.subjects())
                .with("findings", incident.findings().size())
                .with("since", incident.since())
                .with("nodes", firstFew(nodes))
                .with("impact", incident.impact())
                .with("workloads", workloads)
                .with("namespaces", firstFew(namespaces))
                .with("lingering", false)
                .with("evidence", Evidence.lines(oldest.evidence()))
                .with("advice", oldest.advice())
                .with("runbook", Runbooks.of(incident.kind(), incident.cause()))
                .with("severity", label(incident.severity()));
    }

    private static List<String> firstFew(Stream<String> names) {
        return names.distinct().sorted().limit(MAX_NAMED).toList();
    }

    static String label(Cause.Severity severity) {
        return severity == Cause.Severity.INFO ? "info" : "warning";
    }

    public static Map<String, @Nullable Object> ofLingering(Incident incident) {
        return JsonMap.of(of(incident)).with("lingering", true);
    }

    public static Map<String, @Nullable Object> of(PastIncident incident) {
        return new JsonMap()
                .with("id", incident.id())
                .with("kind", incident.type())
                .with("cause", incident.cause())
                .with("blame", incident.blame())
                .with("rationale", incident.rationale())
                .with("subjects", incident.subjects())
                .with("since", incident.since())
                .with("endedAt", incident.endedAt())
                .with("partOf", incident.partOf().isEmpty() ? null : incident.partOf())
                .with("nodes", incident.nodes())
                .with("impact", incident.impact())
                .with("namespaces", incident.namespaces())
                .with("example", incident.example())
                .with("evidence", Evidence.lines(incident.evidence()))
                .with("advice", incident.advice())
                .with("runbook", Runbooks.of(incident.type(), incident.cause()));
    }

    public static Map<String, @Nullable Object> of(PodDetails details) {
        PodSummary summary = new PodSummary(details);
        Map<Finding.Key, String> incidents = new HashMap<>();
        details.incidents()
                .forEach(incident ->
                        incident.findings().forEach(finding -> incidents.put(finding.key(), incident.id())));
        Verdict forcing = details.forcing();
        return new JsonMap()
                .with("subject", details.pod().subject())
                .with("node", details.pod().node())
                .with("healthy", summary.isWell())
                .with("state", summary.state())
                .with("findings", Json.array(details.findings(), finding -> of(finding, incidents.get(finding.key()))))
                .with("incidents", Json.array(details.incidents(), JsonReport::of))
                .with("suspected", Json.array(details.pending(), JsonReport::suspected))
                .with("timeline", Timeline.json(summary.moments()))
                .with("peers", details.peers())
                .with("forceDeletion", forcing == null ? null : forceDeletion(forcing))
                .with("next", summary.nextCommand())
                .with("at", details.at())
                .with("notExamined", details.notExamined());
    }

    public static Object suspected(PodDetails.PendingFinding pending) {
        return JsonMap.of(of(pending.finding(), null))
                .with("due", pending.due().equals(Times.NEVER) ? null : pending.due());
    }

    private static Object forceDeletion(Verdict verdict) {
        return Json.object("safe", verdict.reason() == null, "reason", verdict.reason(), "detail", verdict.detail());
    }

    public static Map<String, @Nullable Object> of(Explanation explanation) {
        return Json.object("findings", Json.array(explanation.clues(), JsonReport::clue), "notes", explanation.notes());
    }

    private static Object clue(Explanation.Clue clue) {
        return new JsonMap()
                .with("kind", clue.kind())
                .with("cause", clue.cause())
                .with("subject", clue.subject())
                .with("count", clue.count())
                .with("evidence", Evidence.lines(clue.evidence()))
                .with("advice", clue.advice())
                .with("runbook", Runbooks.of(clue.kind(), clue.cause()))
                .with("details", clue.details());
    }

    public static Map<String, @Nullable Object> of(Attempt attempt) {
        return JsonMap.of(of(attempt.verdict()))
                .with("subject", attempt.subject())
                .with("node", attempt.node())
                .with("at", attempt.at());
    }

    public static Map<String, @Nullable Object> of(Signal signal) {
        if (!(signal instanceof Signal.OfCache cache)) {
            return new JsonMap().with("type", "node").withAll(signal);
        }
        OptionalDouble ratio = cache.coverage().ratio();
        JsonMap coverage = new JsonMap().with("ratio", ratio.isPresent() ? ratio.getAsDouble() : null);
        return new JsonMap().with("type", "cache").withAll(cache).with("coverage", coverage.withAll(cache.coverage()));
    }
}
