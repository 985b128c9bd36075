package io.podstall.engine;

import io.podstall.detect.Suspicion;
import io.podstall.model.AboutPods;
import io.podstall.model.Assessment;
import io.podstall.model.Container;
import io.podstall.model.Dossier;
import io.podstall.model.EarlyWarning;
import io.podstall.model.Event;
import io.podstall.model.Finding;
import io.podstall.model.NodeState;
import io.podstall.model.Pod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Gathers what is known of one pod. It visits every pod, so it is for one-shot scans. */
record DossierBuilder(ModuleContext context, ClusterState cluster) {
    Dossier of(Pod last, Assessment assessment, Collection<Event> events) {
        TrackedPod tracked = cluster.pods.get(last.uid());
        Pod pod = tracked == null ? last : tracked.pod;
        Instant now = assessment.at();
        NodeState node =
                NodeState.of(cluster.nodes.get(pod.node()), pod.node() != null && cluster.nodes.covers(pod.node()));
        Reconciler.Result result = tracked == null ? Reconciler.Result.NONE : context.pods.reconcile(tracked);
        List<Suspicion> suspicions = result.suspicions();
        Predicate<Finding> own = finding -> finding.subject().uid().equals(pod.uid())
                || finding.fact(AboutPods.class)
                        .filter(about -> about.pods().contains(pod.subject()))
                        .isPresent();
        List<Finding> open = assessment.findings().stream().filter(own).toList();
        Dossier dossier = new Dossier(
                pod,
                tracked == null,
                now,
                node,
                events.stream()
                        .filter(event -> event.about().uid().equals(pod.uidOnNode())
                                || event.about().uid().equals(pod.uid()))
                        .toList(),
                open,
                assessment.incidents().stream()
                        .filter(incident -> incident.findings().stream().anyMatch(own))
                        .toList(),
                brewing(suspicions, open, now),
                peers(pod, suspicions),
                null,
                assessment.notExamined());
        for (BiFunction<Dossier, Reconciler.Result, Dossier> part : context.dossierParts) {
            dossier = part.apply(dossier, result);
        }
        return dossier;
    }

    private List<Dossier.Brewing> brewing(List<Suspicion> suspicions, List<Finding> open, Instant now) {
        List<Dossier.Brewing> brewing = new ArrayList<>();
        for (Suspicion suspicion : suspicions) {
            Finding finding = suspicion.finding();
            if (finding.fact(EarlyWarning.class).isPresent()
                    && now.isBefore(suspicion.until())
                    && open.stream().map(Finding::kind).noneMatch(finding.kind()::equals)) {
                Instant due = context.exclusions.cover(finding) ? Instant.MAX : suspicion.due();
                brewing.add(new Dossier.Brewing(finding, due));
            }
        }
        return List.copyOf(brewing);
    }

    private List<Dossier.PeerGroup> peers(Pod pod, List<Suspicion> suspicions) {
        List<Dossier.PeerGroup> groups = new ArrayList<>();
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

    private Dossier.PeerGroup group(String sharing, Pod pod, Predicate<Pod> shares) {
        List<Pod> peers = cluster.pods.stream()
                .filter(other -> !other.uid().equals(pod.uid()))
                .filter(shares)
                .toList();
        int terminating =
                (int) peers.stream().filter(peer -> peer.deletion() != null).count();
        int started = (int) peers.stream()
                .filter(peer -> peer.deletion() == null && peer.hasEverStarted())
                .count();
        return new Dossier.PeerGroup(sharing, started, peers.size() - started - terminating, terminating);
    }
}
