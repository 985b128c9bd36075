package io.podstall.model;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pod in depth.
 *
 * @param gone the input goes on to show its removal
 * @param findings those that are open
 * @param brewing faults that will become findings if they last, or with {@link Instant#MAX} that will not
 * @param forcing whether its deletion could safely be forced; null unless it is being deleted
 */
public record Dossier(
        Pod pod,
        boolean gone,
        Instant at,
        NodeState node,
        List<Event> events,
        List<Finding> findings,
        List<Incident> incidents,
        List<Brewing> brewing,
        List<PeerGroup> peers,
        @Nullable Verdict forcing,
        List<String> notExamined) {
    public record Brewing(Finding finding, Instant due) {}

    /** The other pods that share something with it, as in "on node-1". */
    public record PeerGroup(String sharing, int started, int notStarted, int terminating) {}

    public Dossier withBrewing(Brewing more) {
        List<Brewing> all = Stream.concat(brewing.stream(), Stream.of(more)).toList();
        return new Dossier(pod, gone, at, node, events, findings, incidents, all, peers, forcing, notExamined);
    }

    public Dossier withForcing(Verdict verdict) {
        return new Dossier(pod, gone, at, node, events, findings, incidents, brewing, peers, verdict, notExamined);
    }
}
