package io.podstall.model.findings;

import io.podstall.model.objects.Event;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pod in depth.
 *
 * @param gone the input goes on to show its removal
 * @param findings those that are open
 * @param pending faults that will become findings if they last, or with {@link Times#NEVER} that will not
 * @param forcing whether its deletion could safely be forced; null unless it is being deleted
 */
public record PodDetails(
        Pod pod,
        boolean gone,
        Instant at,
        NodeState node,
        List<Event> events,
        List<Finding> findings,
        List<Incident> incidents,
        List<PendingFinding> pending,
        List<PeerGroup> peers,
        @Nullable Verdict forcing,
        List<String> notExamined) {
    public record PendingFinding(Finding finding, Instant due) {}

    /** The other pods that share something with it, as in "on node-1". */
    public record PeerGroup(String sharing, int started, int notStarted, int terminating) {}

    public PodDetails withPending(PendingFinding more) {
        List<PendingFinding> all =
                Stream.concat(pending.stream(), Stream.of(more)).toList();
        return new PodDetails(pod, gone, at, node, events, findings, incidents, all, peers, forcing, notExamined);
    }

    public PodDetails with(Leads leads) {
        return new PodDetails(
                pod,
                gone,
                at,
                node,
                events,
                findings.stream().map(leads::narrow).toList(),
                incidents.stream()
                        .map(incident -> incident.mapping(leads::narrow))
                        .toList(),
                pending.stream()
                        .map(one -> new PendingFinding(leads.narrow(one.finding), one.due))
                        .toList(),
                peers,
                forcing,
                Stream.concat(leads.notes().stream(), notExamined.stream()).toList());
    }

    /** Its first finding, or else the first that it may get. */
    public Optional<Finding> foremost() {
        return Stream.concat(findings.stream(), pending.stream().map(PendingFinding::finding))
                .findFirst();
    }

    public PodDetails withForcing(Verdict verdict) {
        return new PodDetails(pod, gone, at, node, events, findings, incidents, pending, peers, verdict, notExamined);
    }
}
