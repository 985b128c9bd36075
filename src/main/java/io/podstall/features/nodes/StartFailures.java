package io.podstall.features.nodes;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.blame.Incidents;
import io.podstall.core.detect.StartFacts;
import io.podstall.core.engine.ClusterState;
import io.podstall.features.start.StartModule;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Incident;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The open failures to start, as they bear on single nodes. */
final class StartFailures {
    /** A runtime that hangs is reported only once the kubelet's call has timed out. */
    private static final Duration LONGEST_CALL = Duration.ofMinutes(4);

    record Failure(Pod pod, Finding finding, String incident) {
        Instant beganAt() {
            return Times.latest(pod.beganAt(), finding.since().minus(LONGEST_CALL));
        }

        String workload() {
            return pod.namespace() + "/" + pod.workload().name();
        }

        /** An image that the runtime chokes on is one fault, however many workloads use it. */
        String imageOrWorkload() {
            return requireNonNullElse(finding.suspects().image(), workload());
        }
    }

    private final ClusterState cluster;
    private final NodeStarts starts;
    private final Map<String, List<Failure>> byBlamedNode = new HashMap<>();
    private final Set<String> failingNodes = new HashSet<>();

    /** The groups, or the cluster, whose nodes fail together. */
    private final Set<Blame> outages = new HashSet<>();

    StartFailures(List<Incident> open, ClusterState cluster, NodeStarts starts) {
        this.cluster = cluster;
        this.starts = starts;
        for (Incident incident : open) {
            if (incident.kind().equals(StartModule.KIND)
                    && !incident.blame().kind().isOfATeam()) {
                incident.findings().forEach(finding -> add(finding, incident));
            }
        }
        byBlamedNode
                .values()
                .forEach(failures -> failures.sort(Comparator.comparing(Failure::finding, Incidents.OLDEST_FIRST)));
    }

    private void add(Finding finding, Incident incident) {
        Blame blame = incident.blame();
        if (StartFacts.liesWithNode(finding) && finding.node() != null) {
            failingNodes.add(finding.node());
            if (blame.kind() == Blame.Kind.NODE_GROUP || blame.kind() == Blame.Kind.CLUSTER) {
                outages.add(blame);
            }
        }
        Pod pod = cluster.pods.find(finding.subject().uid());
        boolean inDriver =
                finding.fact(StartFacts.class).filter(StartFacts::inDriver).isPresent();
        if (blame.kind() == Blame.Kind.NODE && !inDriver && pod != null && NodeFault.isStuck(pod)) {
            byBlamedNode
                    .computeIfAbsent(blame.name(), node -> new ArrayList<>())
                    .add(new Failure(pod, finding, incident.id()));
        }
    }

    /** Those that are blamed on the node, oldest first. */
    List<Failure> on(Node node) {
        return byBlamedNode.getOrDefault(node.name(), List.of());
    }

    boolean showOn(Node node) {
        return failingNodes.contains(node.name());
    }

    /** Its group, or the whole cluster, has a fault of this sort. */
    boolean isInOutage(Node node) {
        return outages.stream().anyMatch(outage -> outage.kind() == Blame.Kind.CLUSTER || isIn(outage, node));
    }

    private static boolean isIn(Blame group, Node node) {
        String[] keyAndValue = group.name().split("=", 2);
        return keyAndValue[1].equals(node.group(keyAndValue[0]));
    }

    Optional<NodeFault> faultOf(Node node) {
        if (on(node).isEmpty() || node.ready() != Truth.TRUE || isInOutage(node)) {
            return Optional.empty();
        }
        // A pod that came after a failure, and started, shows that the failure was not the node's.
        List<Failure> failures = on(node).stream()
                .filter(failure -> StartFacts.liesWithNode(failure.finding()))
                .filter(failure -> !failure.finding().since().isBefore(starts.newestBeganAt(node.name())))
                .toList();
        List<Failure> witnesses = firstOfEach(Failure::imageOrWorkload, firstOfEach(Failure::workload, failures));
        if (witnesses.size() < NodeFault.MIN_WORKLOADS) {
            return Optional.empty();
        }
        Failure first = witnesses.get(0);
        Failure deciding = witnesses.get(NodeFault.MIN_WORKLOADS - 1);
        return Optional.of(new NodeFault(
                first.finding().cause(),
                first.incident(),
                witnesses.stream().map(Failure::pod).toList(),
                witnesses.stream()
                        .map(failure -> failure.finding()
                                .fact(StartFacts.class)
                                .orElseThrow()
                                .nodeIs())
                        .toList(),
                failures.size(),
                Times.latest(deciding.finding().since(), starts.startedAt(node.name()), node.readyChangedAt()),
                contrast(node, deciding.beganAt(), witnesses)));
    }

    private static List<Failure> firstOfEach(Function<Failure, String> key, List<Failure> failures) {
        Set<String> seen = new HashSet<>();
        return failures.stream().filter(failure -> seen.add(key.apply(failure))).toList();
    }

    private NodeFault.Contrast contrast(Node node, Instant since, List<Failure> witnesses) {
        long starting = cluster.nodes.names().stream()
                .filter(other -> !failingNodes.contains(other)
                        && !starts.newestBeganAt(other).isBefore(since))
                .count();
        boolean peerStarted = witnesses.stream().anyMatch(failure -> hasPeerElsewhere(failure, node));
        return new NodeFault.Contrast((int) starting, failingNodes.size() - 1, peerStarted);
    }

    private boolean hasPeerElsewhere(Failure failure, Node node) {
        return cluster.pods
                .streamOfRevision(failure.pod().workload())
                .anyMatch(peer -> !node.name().equals(peer.node())
                        && NodeStarts.hasStarted(peer)
                        && !peer.beganAt().isBefore(failure.beganAt()));
    }
}
