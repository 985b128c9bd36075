package io.podstall.core.engine;

import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.AboutPods;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.FindingsView;
import io.podstall.model.findings.PodDetails;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gathers what is known of one pod. It visits every pod, so it is for one-shot scans. */
record PodDetailsBuilder(ModuleContext context, ClusterState cluster) {
    PodDetails of(Pod last, FindingsView findingsView, Collection<Event> events) {
        TrackedPod tracked = cluster.pods.get(last.uid());
        Pod pod = tracked == null ? last : tracked.pod;
        Instant now = findingsView.at();
        NodeState node =
                NodeState.of(cluster.nodes.get(pod.node()), pod.node() != null && cluster.nodes.covers(pod.node()));
        Reconciler.Result result = tracked == null ? Reconciler.Result.NONE : context.pods.reconcile(tracked);
        List<Suspicion> suspicions = result.suspicions();
        Predicate<Finding> own = finding -> finding.subject().uid().equals(pod.uid())
                || finding.fact(AboutPods.class)
                        .filter(about -> about.pods().contains(pod.subject()))
                        .isPresent();
        List<Finding> open = findingsView.findings().stream().filter(own).toList();
        PodDetails details = new PodDetails(
                pod,
                tracked == null,
                now,
                node,
                events.stream()
                        .filter(event -> event.about().uid().equals(pod.uidOnNode())
                                || event.about().uid().equals(pod.uid()))
                        .toList(),
                open,
                findingsView.incidents().stream()
                        .filter(incident -> incident.findings().stream().anyMatch(own))
                        .toList(),
                pending(suspicions, open, now),
                peers(pod, suspicions),
                null,
                findingsView.withNotesFor(List.of(pod)).notExamined());
        for (BiFunction<PodDetails, Reconciler.Result, PodDetails> part : context.hooks.podDetails) {
            details = part.apply(details, result);
        }
        return details;
    }

    private List<PodDetails.PendingFinding> pending(List<Suspicion> suspicions, List<Finding> open, Instant now) {
        List<PodDetails.PendingFinding> pending = new ArrayList<>();
        for (Suspicion suspicion : suspicions) {
            Finding finding = suspicion.finding();
            if (finding.fact(EarlyWarning.class).isPresent()
                    && now.isBefore(suspicion.until())
                    && open.stream().map(Finding::kind).noneMatch(finding.kind()::equals)) {
                Instant due = context.exclusions.cover(finding) ? Times.NEVER : suspicion.due();
                pending.add(new PodDetails.PendingFinding(finding, due));
            }
        }
        return List.copyOf(pending);
    }

    private List<PodDetails.PeerGroup> peers(Pod pod, List<Suspicion> suspicions) {
        List<PodDetails.PeerGroup> groups = new ArrayList<>();
        if (pod.node() != null) {
            groups.add(group("on " + pod.node(), pod, other -> Objects.equals(other.node(), pod.node())));
        }
        Stream<String> failing = suspicions.stream()
                .flatMap(suspicion ->
                        Stream.ofNullable(suspicion.finding().suspects().image()));
        Stream<String> main =
                pod.containers().stream().filter(container -> !container.init()).map(Container::image);
        Stream.concat(failing, main)
                .filter(image -> !image.isEmpty())
                .findFirst()
                .ifPresent(image -> groups.add(group(
                        "with image " + image,
                        pod,
                        other -> other.containers().stream()
                                .anyMatch(container -> container.image().equals(image)))));
        return groups;
    }

    private PodDetails.PeerGroup group(String sharing, Pod pod, Predicate<Pod> shares) {
        List<Pod> peers = cluster.pods.stream()
                .filter(other -> !other.uid().equals(pod.uid()))
                .filter(shares)
                .toList();
        int terminating =
                (int) peers.stream().filter(peer -> peer.deletion() != null).count();
        int started = (int) peers.stream()
                .filter(peer -> peer.deletion() == null && peer.hasEverStarted())
                .count();
        return new PodDetails.PeerGroup(sharing, started, peers.size() - started - terminating, terminating);
    }
}
