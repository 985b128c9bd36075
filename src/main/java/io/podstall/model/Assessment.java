package io.podstall.model;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that is wrong at one moment.
 *
 * @param incidents largest first; together they hold every open finding
 * @param notExamined what could not be judged, and why
 */
public record Assessment(
        Instant at, List<Incident> incidents, int pods, int nodes, Disks disks, List<String> notExamined) {
    /**
     * How far the nodes' disks were examined.
     *
     * @param reports how many nodes have a report
     * @param stale the nodes that are up but whose report is old, or tells of a scan that failed
     */
    public record Disks(int reports, List<String> stale) {}

    public List<Finding> findings() {
        return incidents.stream()
                .flatMap(incident -> incident.findings().stream())
                .toList();
    }

    public Assessment withVerdicts(Map<Finding.Key, Verdict> verdicts) {
        List<Incident> judged = incidents.stream()
                .map(incident -> new Incident(
                        incident.type(),
                        incident.cause(),
                        incident.blame(),
                        incident.rationale(),
                        incident.findings().stream()
                                .map(finding ->
                                        finding.withRemedy(verdicts.getOrDefault(finding.key(), finding.remedy())))
                                .toList()))
                .toList();
        return new Assessment(at, judged, pods, nodes, disks, notExamined);
    }

    public Assessment noting(List<String> gaps) {
        return new Assessment(
                at,
                incidents,
                pods,
                nodes,
                disks,
                Stream.concat(gaps.stream(), notExamined.stream()).toList());
    }
}
