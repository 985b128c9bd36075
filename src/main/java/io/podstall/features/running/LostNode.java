package io.podstall.features.running;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harm;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The pods of a node that has stopped being Ready. What it last said of them is stale.
 *
 * @param stuckAfter how long after its deadline a deleted pod becomes another kind's business
 */
record LostNode(Duration tolerance, Duration stuckAfter) {
    /** It has a finding for each cause, since a pod that had stalled before its node was lost has two faults. */
    static final Kind KIND = Kind.named(RunningModule.STALLED.name(), Kind.OnePer.CAUSE)
            .worded("is on a node that is lost", count -> Text.count(count, "pod") + " on a lost node")
            .withCauses(List.of(StallCause.values()));

    /** Long enough for a kubelet to restart or a node to reboot, without the finding ending and opening again. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final int MAX_NAMED = 8;

    static boolean isLost(Node node) {
        return node.ready() == Truth.UNKNOWN || (node.ready() == Truth.FALSE && !node.isJoining());
    }

    /** A stale status opens no finding, and keeps one open only for a while. */
    static Suspicion hold(PodView view, Suspicion suspicion) {
        if (view.nodeState() == NodeState.READY
                || view.nodeState() == NodeState.UNKNOWN
                || (view.node() != null && mayBeWhy(view.pod(), view.node()))) {
            return suspicion;
        }
        Instant lostAt = view.node() == null ? Times.UNKNOWN : view.node().readyChangedAt();
        Finding finding = suspicion
                .finding()
                .with(new EarlyWarning("is on a node that is not Ready, so its status may be stale"));
        return new Suspicion(finding, Times.NEVER, Times.earliest(suspicion.until(), lostAt.plus(PATIENCE)));
    }

    /** A node is not Ready while its network plugin crashes, and its kubelet still reports that truly. */
    private static boolean mayBeWhy(Pod pod, Node node) {
        return node.ready() == Truth.FALSE && pod.belongsToNode() && !pod.isReady() && CrashLoop.mayLoop(pod);
    }

    /** Those that the node keeps from working. A kubelet that still reports says itself which are Ready, and why others do not start. */
    static List<Pod> heldBy(Node node, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !pod.phase().isTerminal() && pod.workload().imageCache() == null)
                .filter(pod -> node.ready() == Truth.UNKNOWN
                        || (!pod.isReady() && pod.hasEverStarted() && !mayBeWhy(pod, node)))
                // A node that was drained is meant to go down.
                .filter(pod -> !node.isCordoned() || !pod.belongsToNode())
                .toList();
    }

    /** Pods that no controller would run elsewhere tell of the node only while no other pod does. */
    static List<Pod> reported(List<Pod> held) {
        List<Pod> telling = held.stream()
                .filter(pod -> pod.deletion() != null || (pod.workload().hasController() && !pod.belongsToNode()))
                .toList();
        return telling.isEmpty() ? held : telling;
    }

    /** What all the findings of one node say. The predicate says whether a workload has a Ready pod elsewhere. */
    static List<Evidence> evidence(Node node, List<Pod> held, Predicate<Workload> isServed) {

        Map<Boolean, List<String>> workloads = held.stream()
                .filter(pod -> pod.staticUid() == null && !pod.workload().isJob())
                .map(pod -> pod.workload().anyRevision())
                .distinct()
                .collect(Collectors.partitioningBy(
                        isServed,
                        Collectors.mapping(
                                workload -> workload.namespace() + "/" + workload.name(), Collectors.toList())));
        List<Evidence> evidence = new ArrayList<>();
        evidence.add(state(node));
        named("it leaves no Ready pod of ", requireNonNull(workloads.get(false)))
                .ifPresent(evidence::add);
        named("other nodes still serve ", requireNonNull(workloads.get(true))).ifPresent(evidence::add);
        if (node.ready() == Truth.UNKNOWN) {
            evidence.add(Evidence.inferred("the status of its pods is stale, and their containers may still run"));
        }
        return List.copyOf(evidence);
    }

    static Evidence state(Node node) {
        return Evidence.seen(
                "node " + node.name() + (node.ready() == Truth.UNKNOWN ? " has stopped reporting" : " is not Ready")
                        + Evidence.detail(node.readiness().detail()));
    }

    private static Optional<Evidence> named(String lead, List<String> names) {
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(Evidence.seen(lead + Text.some(new TreeSet<>(names), MAX_NAMED)));
    }

    Suspicion inspect(Node node, Pod pod, List<Evidence> evidence) {
        Instant since = Times.orElse(node.readyChangedAt(), pod.lastChangeAt());
        Finding finding = Finding.of(
                        KIND,
                        StallCause.NODE_UNREACHABLE,
                        pod.subject(),
                        node.name(),
                        since,
                        evidence,
                        Map.of(),
                        Suspects.of(Blame.Kind.NODE, pod))
                .with(new NextCommand("kubectl describe node {node}"));
        Pod.Deletion deletion = pod.deletion();
        return new Suspicion(
                pod.isMissedFrom(since) ? finding.with(Harm.TAKES_A_REPLICA) : finding,
                since.plus(tolerance),
                deletion == null ? Times.NEVER : deletion.deadline().plus(stuckAfter));
    }
}
