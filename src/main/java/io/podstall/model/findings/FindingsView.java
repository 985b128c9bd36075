package io.podstall.model.findings;

import io.podstall.model.objects.Pod;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * All that is wrong at one moment.
 *
 * @param incidents largest first; together they hold every open finding
 * @param notExamined what could not be judged, and why
 * @param lingering incidents whose pods were deleted, and whose successors have yet to start or fail, or that
 *     only another replica saw
 * @param alerts those of the incidents, and earlier ones that are held
 */
public record FindingsView(
        Instant at,
        List<Incident> incidents,
        int pods,
        int nodes,
        Disks disks,
        List<String> notExamined,
        List<Incident> lingering,
        List<Alert> alerts,
        int ignoredPods) {

    /**
     * How far the nodes' disks were examined.
     *
     * @param reports how many nodes have a report
     * @param stale the nodes that are up but whose report is old, or tells of a scan that failed
     * @param notes the lines of {@code notExamined} that are about disks, claims and attachments
     */
    public record Disks(int reports, List<String> stale, List<String> notes) {}

    public List<Finding> findings() {
        return incidents.stream()
                .flatMap(incident -> incident.findings().stream())
                .toList();
    }

    public FindingsView withVerdicts(Map<Finding.Key, Verdict> verdicts) {
        return mapping(finding -> finding.withVerdict(verdicts.getOrDefault(finding.key(), finding.verdict())));
    }

    public FindingsView mapping(UnaryOperator<Finding> change) {
        return new FindingsView(
                at,
                incidents.stream().map(incident -> incident.mapping(change)).toList(),
                pods,
                nodes,
                disks,
                notExamined,
                lingering,
                alerts,
                ignoredPods);
    }

    public FindingsView with(Leads leads) {
        return mapping(leads::narrow).noting(leads.notes());
    }

    /** Each incident keeps the blame that all the findings gave it. */
    public FindingsView only(Predicate<Finding> wanted, int amongPods) {
        List<Incident> kept = incidents.stream()
                .map(incident -> incident.with(
                        incident.findings().stream().filter(wanted).toList()))
                .filter(incident -> !incident.findings().isEmpty())
                .sorted(Comparator.comparingInt(incident -> -incident.findings().size()))
                .toList();
        return new FindingsView(at, kept, amongPods, nodes, disks, notExamined, List.of(), List.of(), ignoredPods);
    }

    /** For a question about these pods alone. The notes on volumes are left out, unless a volume could hold one of them up. */
    public FindingsView withNotesFor(Collection<Pod> asked) {
        if (asked.stream().anyMatch(FindingsView::mayWaitForVolume)) {
            return this;
        }
        return withNotes(notExamined.stream()
                .filter(note -> !disks.notes().contains(note))
                .toList());
    }

    private static boolean mayWaitForVolume(Pod pod) {
        return pod.deletion() != null
                || (!pod.hasEverStarted() && !pod.traits().claims().isEmpty());
    }

    public FindingsView noting(List<String> gaps) {
        return withNotes(Stream.concat(gaps.stream(), notExamined.stream()).toList());
    }

    private FindingsView withNotes(List<String> notes) {
        return new FindingsView(at, incidents, pods, nodes, disks, notes, lingering, alerts, ignoredPods);
    }
}
