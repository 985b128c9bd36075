package io.podstall.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.detect.Suspicion;
import io.podstall.imagecache.CacheFaults;
import io.podstall.imagecache.CacheHistory;
import io.podstall.imagecache.CachePod;
import io.podstall.imagecache.CacheView;
import io.podstall.model.CacheJob;
import io.podstall.model.ImageCache;
import io.podstall.model.Node;
import io.podstall.model.Pod;
import io.podstall.model.ResourceKind;
import io.podstall.model.Signal;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Follows ImageCaches, by qualified name, with what was seen of their jobs and nodes. */
final class CacheDocket extends Docket<String> {
    /** Judging a cache visits every node, so changes to its pods and nodes are gathered for this long. */
    private static final Duration GATHER = Duration.ofSeconds(1);

    private final Map<String, CacheHistory> histories = new HashMap<>();
    private final Index<String> byName =
            Index.ofNames(cluster.caches, cache -> cache.subject().name());
    private Map<String, Signal.OfCache> signals = Map.of();

    CacheDocket(Workspace shared) {
        super(shared, ResourceKind.IMAGE_CACHE);
        cluster.caches.onChange(this::cacheChanged);
        cluster.nodes.onChange(this::nodeChanged);
        cluster.nodes.onCompleteness(() -> histories.keySet().forEach(this::reconsider));
        cluster.pods.onChange((before, after) -> {
            CacheJob job = requireNonNullElse(after, before).traits().cacheJob();
            CacheHistory history = job == null ? null : histories.get(job.qualifiedCache());
            if (job != null && history != null) {
                history.podChanged(job, before, requireNonNullElse(after, before));
                gather(job.qualifiedCache());
            }
        });
    }

    Map<String, Signal.OfCache> signals() {
        return signals;
    }

    boolean hasSucceeded(CacheJob job) {
        CacheHistory history = histories.get(job.qualifiedCache());
        return history != null && history.hasSucceeded(job);
    }

    void diagnosed(CachePod pod, List<Suspicion> suspicions) {
        CacheHistory history = histories.get(pod.job().qualifiedCache());
        if (history != null) {
            history.diagnosed(pod, suspicions);
            gather(pod.job().qualifiedCache());
        }
    }

    private void cacheChanged(@Nullable ImageCache before, @Nullable ImageCache after) {
        String name = requireNonNullElse(after, before).subject().qualifiedName();
        if (before == null || after == null || !before.subject().equals(after.subject())) {
            histories.remove(name);
        }
        if (after != null) {
            histories.computeIfAbsent(name, absent -> new CacheHistory(after)).cacheChanged(after, time.now);
        }
        reconsider(name);
        byName.get(requireNonNullElse(after, before).subject().name()).forEach(this::reconsider);
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (before != null
                && after != null
                && before.looksLike(after)
                && before.images().equals(after.images())) {
            return;
        }
        histories.forEach((name, history) -> {
            history.nodeChanged(before, after, time.now);
            gather(name);
        });
    }

    private List<ImageCache> namesakesOf(String qualifiedName) {
        return byName.get(qualifiedName.substring(qualifiedName.indexOf('/') + 1)).stream()
                .filter(other -> !other.equals(qualifiedName))
                .sorted()
                .map(other -> requireNonNull(cluster.caches.get(other)))
                .toList();
    }

    private void gather(String name) {
        reconsiderBy(name, time.now.plus(GATHER));
    }

    @Override
    List<Suspicion> inspect(String name) {
        CacheHistory history = histories.get(name);
        if (history == null) {
            signal(name, null);
            shared.proposals().set(name, List.of());
            return List.of();
        }
        List<Pod> pods =
                cluster.pods.serving(name).stream().map(tracked -> tracked.pod).toList();
        CacheView view = history.view(
                pods,
                namesakesOf(name),
                cluster.nodes.all(),
                cluster.nodes.isComplete(),
                shared.settings().classifier(),
                time.now);
        CacheFaults faults = new CacheFaults(view, shared.settings().cache());
        reconsiderBy(name, view.recheckAt());
        signal(name, faults.signal(time.now));
        shared.proposals().set(name, faults.remedies(shared.settings().remedy(), time.now));
        return faults.suspicions();
    }

    private void signal(String name, Signal.@Nullable OfCache signal) {
        if (!Objects.equals(signals.get(name), signal)) {
            Map<String, Signal.OfCache> next = new HashMap<>(signals);
            next.compute(name, (key, old) -> signal);
            signals = Collections.unmodifiableMap(next);
        }
    }
}
