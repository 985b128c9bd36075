package io.podstall.report;

import io.podstall.codec.Json;
import io.podstall.model.Assessment;
import io.podstall.model.Attempt;
import io.podstall.model.Dossier;
import io.podstall.model.Explanation;
import io.podstall.model.Finding;
import io.podstall.model.FindingKind;
import io.podstall.model.Incident;
import io.podstall.model.Signal;
import io.podstall.model.Subject;
import io.podstall.model.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The JSON forms that {@code -o json} and the API share. */
public final class JsonReport {
    private static final int MAX_NODES_NAMED = 20;

    private JsonReport() {}

    public static Map<String, @Nullable Object> of(Assessment assessment) {
        List<Object> findings = new ArrayList<>();
        for (Incident incident : assessment.incidents()) {
            String id = incident.id();
            incident.findings().forEach(finding -> findings.add(of(finding, id)));
        }
        return Json.object(
                "findings", findings,
                "incidents", assessment.incidents().stream().map(JsonReport::of).toList(),
                "at", assessment.at(),
                "pods", assessment.pods(),
                "notExamined", assessment.notExamined());
    }

    /** A resolved finding belongs to no incident. */
    public static Map<String, @Nullable Object> of(Finding finding, @Nullable String incident) {

        return Json.object(
                "kind",
                finding.kind(),
                "cause",
                finding.cause(),
                "subject",
                of(finding.subject()),
                "node",
                finding.node(),
                "since",
                finding.since(),
                "resolvedAt",
                finding.resolvedAt(),
                "evidence",
                finding.evidence(),
                "advice",
                finding.advice(),
                "runbook",
                Runbooks.of(finding.type(), finding.cause()),
                "details",
                finding.details(),
                "remedy",
                finding.remedy() == null ? null : of(finding.remedy()),
                "incident",
                incident);
    }

    public static Map<String, @Nullable Object> of(Verdict verdict) {
        return Json.object(
                "action",
                verdict.action(),
                "outcome",
                verdict.outcome(),
                "reason",
                verdict.reason(),
                "detail",
                verdict.detail());
    }

    public static Map<String, @Nullable Object> of(Incident incident) {
        Finding oldest = incident.findings().get(0);
        List<String> nodes = incident.findings().stream()
                .map(Finding::node)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .limit(MAX_NODES_NAMED)
                .toList();
        return Json.object(
                "id", incident.id(),
                "kind", incident.kind(),
                "cause", incident.cause(),
                "blame",
                        Json.object(
                                "kind",
                                incident.blame().kind(),
                                "name",
                                incident.blame().name()),
                "rationale", incident.rationale(),
                "subjects", incident.findings().size(),
                "since", incident.since(),
                "nodes", nodes,
                "evidence", oldest.evidence(),
                "advice", oldest.advice());
    }

    public static Map<String, @Nullable Object> of(Dossier dossier) {
        PodSummary summary = new PodSummary(dossier);
        Map<FindingKind, String> incidents =
                dossier.incidents().stream().collect(Collectors.toMap(Incident::kind, Incident::id));
        Verdict forcing = dossier.forcing();
        return Json.object(
                "subject",
                of(dossier.pod().subject()),
                "node",
                dossier.pod().node(),
                "healthy",
                summary.isWell(),
                "state",
                summary.state(),
                "findings",
                dossier.findings().stream()
                        .map(finding -> of(finding, incidents.get(finding.kind())))
                        .toList(),
                "incidents",
                dossier.incidents().stream().map(JsonReport::of).toList(),
                "timeline",
                summary.moments().stream()
                        .map(moment -> Json.object("at", moment.at(), "what", moment.what()))
                        .toList(),
                "peers",
                dossier.peers().stream()
                        .map(peers -> Json.object(
                                "sharing",
                                peers.sharing(),
                                "started",
                                peers.started(),
                                "notStarted",
                                peers.notStarted(),
                                "terminating",
                                peers.terminating()))
                        .toList(),
                "forceDeletion",
                forcing == null
                        ? null
                        : Json.object(
                                "safe",
                                forcing.reason() == null,
                                "reason",
                                forcing.reason(),
                                "detail",
                                forcing.detail()),
                "next",
                summary.nextCommand(),
                "at",
                dossier.at(),
                "notExamined",
                dossier.notExamined());
    }

    public static Map<String, @Nullable Object> of(Explanation explanation) {
        return Json.object(
                "findings",
                explanation.clues().stream()
                        .map(clue -> Json.object(
                                "kind",
                                clue.kind(),
                                "cause",
                                clue.cause(),
                                "subject",
                                of(clue.subject()),
                                "count",
                                clue.count(),
                                "evidence",
                                clue.evidence(),
                                "advice",
                                clue.advice(),
                                "runbook",
                                Runbooks.of(clue.type(), clue.cause())))
                        .toList(),
                "notes",
                explanation.notes());
    }

    public static Map<String, @Nullable Object> of(Attempt attempt) {
        Map<String, @Nullable Object> fields = of(attempt.verdict());
        fields.putAll(Json.object("subject", of(attempt.subject()), "node", attempt.node(), "at", attempt.at()));
        return fields;
    }

    public static Map<String, @Nullable Object> of(Signal signal) {
        if (signal instanceof Signal.OfNode node) {
            return Json.object(
                    "type",
                    "node",
                    "name",
                    node.name(),
                    "health",
                    node.health(),
                    "reasons",
                    node.reasons(),
                    "since",
                    node.since());
        }
        Signal.OfCache cache = (Signal.OfCache) signal;
        Signal.Coverage coverage = cache.coverage();
        return Json.object(
                "type",
                "cache",
                "name",
                cache.name(),
                "state",
                cache.state(),
                "coverage",
                Json.object(
                        "ratio",
                        coverage.ratio().isPresent() ? coverage.ratio().getAsDouble() : null,
                        "present",
                        coverage.present(),
                        "missing",
                        coverage.missing(),
                        "unknown",
                        coverage.unknown()),
                "blocked",
                cache.blocked(),
                "blockedNodes",
                cache.blockedNodes(),
                "causes",
                cache.causes());
    }

    private static Map<String, @Nullable Object> of(Subject subject) {
        return Json.object(
                "kind", subject.kind(), "namespace", subject.namespace(), "name", subject.name(), "uid", subject.uid());
    }
}
