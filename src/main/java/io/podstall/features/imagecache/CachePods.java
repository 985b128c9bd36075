package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.PodView;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Store;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods of kube-fledged's jobs. Each is judged again when its cache changes, or the node that it was sent to. */
final class CachePods {
    private final ModuleContext context;
    private final Store<ImageCache> caches;
    private final Index<String> nodesByHostname;
    private final Index<String> byCache = new Index<>();
    private final Index<String> byHostname = new Index<>();

    CachePods(ModuleContext context) {
        this.context = context;
        this.caches = context.cluster.store(ImageCacheModule.CACHES);
        this.nodesByHostname = Index.ofNames(context.cluster.nodes, Node::hostname);
        context.cluster.pods.onChange((before, after) -> {
            index(before, Index::remove);
            index(after, Index::add);
        });
        caches.onChange((before, after) ->
                enqueueServing(requireNonNullElse(before, after).subject().qualifiedName()));
        context.cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null || !before.readiness().equals(after.readiness())) {
                context.enqueuePods(
                        byHostname.get(requireNonNullElse(before, after).hostname()));
            }
        });
    }

    private interface IndexChange {
        void apply(Index<String> index, String key, String uid);
    }

    private void index(@Nullable Pod pod, IndexChange change) {
        CacheJob job = pod == null ? null : pod.traits().cacheJob();
        if (pod != null && job != null) {
            change.apply(byCache, job.qualifiedCache(), pod.uid());
            change.apply(byHostname, job.hostname(), pod.uid());
        }
    }

    List<Pod> serving(String cache) {
        return byCache.get(cache).stream()
                .map(uid -> requireNonNull(context.cluster.pods.find(uid)))
                .toList();
    }

    void enqueueServing(String cache) {
        context.enqueuePods(byCache.get(cache));
    }

    CachePod describe(PodView view, CacheJob job, boolean jobSucceeded) {
        Store<Node> nodes = context.cluster.nodes;
        NodeState node = view.pod().node() != null || job.hostname().isEmpty()
                ? view.nodeState()
                : NodeState.of(
                        nodes.get(nodesByHostname.get(job.hostname()).stream()
                                .findFirst()
                                .orElse(null)),
                        nodes.isComplete());
        return new CachePod(
                view,
                job,
                caches.get(job.qualifiedCache()),
                node,
                CachePod.Owner.UNCHECKED,
                view.history().everSucceeded() || jobSucceeded);
    }
}
