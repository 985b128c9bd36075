package io.podstall.engine;

import io.podstall.detect.Detector;
import io.podstall.detect.PodView;
import io.podstall.detect.Suspicion;
import io.podstall.imagecache.CachePod;
import io.podstall.imagecache.DeleteCachePod;
import io.podstall.imagecache.FailCachePod;
import io.podstall.model.CacheJob;
import io.podstall.model.FindingKind;
import io.podstall.model.NodeState;
import io.podstall.model.Pod;
import io.podstall.remedy.ForceDelete;
import io.podstall.remedy.Remedy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Chooses the remedies for a pod that has been judged. */
final class PodRemedies {
    private final Workspace shared;
    private final CacheDocket caches;
    private final Detector startFailure;

    PodRemedies(Workspace shared, CacheDocket caches) {
        this.shared = shared;
        this.caches = caches;
        this.startFailure = Detector.startFailure(
                shared.settings().detect(), shared.settings().classifier());
    }

    /** The listener is given the cache whose pods must all be judged again. */
    void onSiblingsChanged(Consumer<String> listener) {
        caches.onHopeChanged(listener);
    }

    List<Remedy> of(PodView view, List<Suspicion> suspicions) {
        Pod pod = view.pod();
        Instant now = shared.time().now;
        Optional<ForceDelete> delete = suspicions.stream()
                .filter(suspicion ->
                        suspicion.finding().kind() == FindingKind.STUCK_TERMINATING && suspicion.holdsAt(now))
                .findFirst()
                .map(stuck -> new ForceDelete(
                        pod,
                        view.nodeState(),
                        stuck.finding(),
                        shared.settings().remedy().forceDeleteAfter()));
        CacheJob job = pod.traits().cacheJob();
        if (job == null) {
            return delete.map(List::<Remedy>of).orElse(List.of());
        }
        ClusterState cluster = shared.cluster();
        NodeState node = pod.node() != null || job.hostname().isEmpty()
                ? view.nodeState()
                : NodeState.of(cluster.nodeByHostname(job.hostname()), cluster.nodes.isComplete());
        CachePod cachePod = new CachePod(
                view,
                job,
                cluster.caches.get(job.qualifiedCache()),
                node,
                CachePod.Owner.UNCHECKED,
                view.history().everSucceeded() || caches.hasSucceeded(job));
        caches.diagnosed(cachePod, suspicions);
        List<Remedy> remedies = new ArrayList<>(1);
        FailCachePod.of(cachePod, startFailure, now)
                .ifPresent(fail -> remedies.add(fail.waiting(caches.reasonToWait(cachePod))));
        delete.ifPresent(plain -> remedies.add(new DeleteCachePod(cachePod, plain)));
        return remedies;
    }
}
