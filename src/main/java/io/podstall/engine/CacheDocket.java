package io.podstall.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.detect.Suspicion;
import io.podstall.imagecache.CacheFaults;
import io.podstall.imagecache.CacheHistory;
import io.podstall.imagecache.CachePod;
import io.podstall.imagecache.CacheView;
import io.podstall.imagecache.ControllerHistory;
import io.podstall.model.Action;
import io.podstall.model.CacheJob;
import io.podstall.model.ImageCache;
import io.podstall.model.Node;
import io.podstall.model.Pod;
import io.podstall.model.ResourceKind;
import io.podstall.model.Signal;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.RemedySettings;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows ImageCaches, by qualified name, with what was seen of their jobs and nodes. */
final class CacheDocket extends Docket<String> {
    /** Judging a cache visits every node, so changes to its pods and nodes are gathered for this long. */
    private static final Duration GATHER = Duration.ofSeconds(1);

    private final Map<String, CacheHistory> histories = new HashMap<>();
    private final ControllerHistory controller = new ControllerHistory();
    /** Those whose faults or repairs depend on what the controller is doing for the others. */
    private final Set<String> waiting = new HashSet<>();

    private final Set<String> hopeful = new HashSet<>();
    private Consumer<String> onHopeChanged = cache -> {};
    private long controllerRevision;
    private final Index<String> byName =
            Index.ofNames(cluster.caches, cache -> cache.subject().name());
    private Map<String, Signal.OfCache> signals = Map.of();

    CacheDocket(Workspace shared) {
        super(shared, ResourceKind.IMAGE_CACHE);
        cluster.caches.onChange(this::cacheChanged);
        cluster.nodes.onChange(this::nodeChanged);
        cluster.nodes.onCompleteness(() -> histories.keySet().forEach(this::reconsider));
        cluster.pods.onChange(this::podChanged);
    }

    void onHopeChanged(Consumer<String> listener) {
        onHopeChanged = listener;
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod pod = requireNonNullElse(after, before);
        CacheJob job = pod.traits().cacheJob();
        if (job == null) {
            return;
        }
        // The end of a pod that was terminating already is the kubelet's work, or podstall's.
        boolean deleted = before != null && before.deletion() == null && (after == null || after.deletion() != null);
        if (deleted || before == null) {
            controller.worked(deleted ? time.now : pod.createdAt());
        }
        CacheHistory history = histories.get(job.qualifiedCache());
        if (history != null) {
            history.podChanged(job, before, pod);
            if (deleted) {
                history.podDeleted(pod, time.now);
            }
            jobsChanged(job.qualifiedCache(), history);
        }
    }

    private void jobsChanged(String name, CacheHistory history) {
        gather(name);
        noteHope(name, history);
    }

    private void noteHope(String name, CacheHistory history) {
        if (history.isWorthWaitingFor() ? hopeful.add(name) : hopeful.remove(name)) {
            onHopeChanged.accept(name);
        }
    }

    /** Failing fast gives up what waiting might have brought, which only a retry can bring back. Empty for no reason. */
    String reasonToWait(CachePod pod) {
        RemedySettings remedy = shared.settings().remedy();
        if (remedy.mode(Action.RETRY_CACHE).compareTo(remedy.mode(Action.FAIL_CACHE_POD)) < 0
                || remedy.retryAttempts() == 0) {
            return "retryCache is not enforced to make up for failing it";
        }
        CacheHistory history = histories.get(pod.job().qualifiedCache());
        return history == null ? "" : history.reasonToWait(pod).orElse("");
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
            jobsChanged(pod.job().qualifiedCache(), history);
        }
    }

    private void cacheChanged(@Nullable ImageCache before, @Nullable ImageCache after) {
        String name = requireNonNullElse(after, before).subject().qualifiedName();
        if (before == null || after == null || !before.subject().equals(after.subject())) {
            histories.remove(name);
            hopeful.remove(name);
            controller.forget(name);
        }
        if (after != null) {
            histories
                    .computeIfAbsent(name, absent -> new CacheHistory(after, controller))
                    .cacheChanged(after, time.now);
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
            tellOthers(name, false);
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
        List<Remedy> remedies = faults.remedies(shared.settings().remedy(), time.now);
        shared.proposals().set(name, remedies);
        noteHope(name, history);
        controller.setWedged(name, faults.isWedged(time.now));
        tellOthers(name, view.cache().operation().isProcessing() || !remedies.isEmpty());
        return faults.suspicions();
    }

    private void tellOthers(String name, boolean waits) {
        waiting.remove(name);
        if (controller.revision() != controllerRevision) {
            controllerRevision = controller.revision();
            waiting.forEach(this::reconsider);
        }
        if (waits) {
            waiting.add(name);
        }
    }

    private void signal(String name, Signal.@Nullable OfCache signal) {
        if (!Objects.equals(signals.get(name), signal)) {
            Map<String, Signal.OfCache> next = new HashMap<>(signals);
            next.compute(name, (key, old) -> signal);
            signals = Collections.unmodifiableMap(next);
        }
    }
}
