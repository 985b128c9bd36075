package io.podstall.core.blame;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.repair.Breaker;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.findings.Signal;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each node's health, and the breaker. They are worked out again only when something that they rest on changes. */
public final class NodeHealthTracker {
    private static final Duration JOINING = Duration.ofMinutes(10);

    private final Duration window;
    private final IncidentTracker blame;
    private final Set<String> neverReady = new HashSet<>();
    private Map<String, NodeHealth> health = Map.of();
    private Map<String, Signal.OfNode> signals = Map.of();
    private Breaker breaker = Breaker.UNKNOWN;
    private List<Incident> incidents = List.of();
    private Instant due = Instant.MIN;

    public NodeHealthTracker(Duration window, IncidentTracker blame) {
        this.blame = blame;
        this.window = window;
    }

    public void invalidate() {
        due = Instant.MIN;
    }

    public void changed(@Nullable Node before, @Nullable Node after) {
        if (after == null || after.ready() == Truth.TRUE) {
            neverReady.remove(requireNonNullElse(after, before).name());
        } else if (before == null && after.isJoining()) {
            neverReady.add(after.name());
        }
        if (before == null || after == null || !before.looksLike(after)) {
            invalidate();
        }
    }

    /** Takes all nodes but so many unreadable ones. Returns whether anything was worked out again. */
    public boolean update(Collection<Node> nodes, boolean listed, int unreadable, List<Incident> open, Instant now) {
        if (now.isBefore(due) && open.equals(incidents)) {
            return false;
        }
        incidents = open;
        due = Times.NEVER;
        Map<Blame, List<Incident>> blamed = bearingOnNodes(open);
        Map<String, NodeHealth> next = new HashMap<>();
        int notReady = 0;
        for (Node node : nodes) {
            Instant joined = node.createdAt().plus(JOINING);
            if (neverReady.contains(node.name()) && now.isBefore(joined)) {
                due = Times.earliest(due, joined);
                continue;
            }
            List<Incident> own = blamed.isEmpty()
                    ? List.of()
                    : Stream.concat(
                                    Stream.of(new Blame(Blame.Kind.NODE, node.name())),
                                    blame.groupsOf(node.name()).stream())
                            .flatMap(culprit -> blamed.getOrDefault(culprit, List.of()).stream())
                            .toList();
            NodeHealth state = NodeHealth.of(health.get(node.name()), node, own, window, now);
            if (Times.isKnown(state.betterSince())) {
                due = Times.earliest(due, state.betterSince().plus(window));
            }
            next.put(node.name(), state);
            notReady += node.ready() == Truth.TRUE ? 0 : 1;
        }
        if (!next.equals(health)) {
            health = next;
            signals = next.values().stream()
                    .map(NodeHealth::signal)
                    .collect(Collectors.toUnmodifiableMap(Signal::name, signal -> signal));
        }
        // A node that cannot be decoded may be down.
        breaker = new Breaker(listed, notReady + unreadable, next.size() + unreadable);
        return true;
    }

    /**
     * By node or group. A group's fault is that of each of its nodes, tried or not, while the whole group is taken to fail.
     * Otherwise, like the cluster's, it is that of each node where it shows. A registry's or a storage driver's is no node's.
     */
    private Map<Blame, List<Incident>> bearingOnNodes(List<Incident> open) {
        Map<Blame, List<Incident>> blamed = new HashMap<>();
        BiConsumer<Blame, Incident> add = (culprit, incident) ->
                blamed.computeIfAbsent(culprit, absent -> new ArrayList<>()).add(incident);
        for (Incident incident : open) {
            Blame.Kind kind = incident.blame().kind();
            if (kind == Blame.Kind.NODE) {
                add.accept(incident.blame(), incident);
            } else if (kind == Blame.Kind.NODE_GROUP && blame.coversItsGroup(incident)) {
                add.accept(incident.blame(), incident.with(oneOfEachWorkload(incident)));
            } else if (kind == Blame.Kind.NODE_GROUP || kind == Blame.Kind.CLUSTER) {
                incident.findings().stream()
                        .filter(finding -> finding.node() != null
                                && (kind == Blame.Kind.NODE_GROUP
                                        || finding.suspects().usual() == Blame.Kind.NODE))
                        .collect(Collectors.groupingBy(
                                finding -> new Blame(Blame.Kind.NODE, requireNonNull(finding.node()))))
                        .forEach((node, own) -> add.accept(node, incident.with(own)));
            }
        }
        return blamed;
    }

    /** A few are enough to judge by, and they are visited for each node. */
    private static List<Finding> oneOfEachWorkload(Incident incident) {
        Set<Suspects> seen = new HashSet<>();
        return incident.findings().stream()
                .filter(finding -> seen.add(finding.suspects()))
                .limit(SharedCauseFinder.MEMBERS)
                .toList();
    }

    public Map<String, Signal.OfNode> signals() {
        return signals;
    }

    public Breaker breaker() {
        return breaker;
    }
}
