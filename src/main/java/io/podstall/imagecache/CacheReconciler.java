package io.podstall.imagecache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.detect.Detector;
import io.podstall.detect.PodView;
import io.podstall.detect.Suspicion;
import io.podstall.engine.Index;
import io.podstall.engine.ModuleContext;
import io.podstall.engine.Reconciler;
import io.podstall.engine.Store;
import io.podstall.model.Action;
import io.podstall.model.CacheJob;
import io.podstall.model.ImageCache;
import io.podstall.model.Node;
import io.podstall.model.Pod;
import io.podstall.model.ResourceKind;
import io.podstall.model.Signal;
import io.podstall.remedy.ForceDelete;
import io.podstall.remedy.Remedy;
import io.podstall.remedy.RemedySettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows ImageCaches, by qualified name, with what was seen of their jobs and nodes. */
final class CacheReconciler extends Reconciler<String> {
    /** Judging a cache visits every node, so changes to its pods and nodes are gathered for this long. */
    private static final Duration GATHER = Duration.ofSeconds(1);

    private final Map<String, CacheHistory> histories = new HashMap<>();
    private final ControllerHistory controller = new ControllerHistory();
    /** Those whose faults or repairs depend on what the controller is doing for the others. */
    private final Set<String> waiting = new HashSet<>();

    private final Set<String> hopeful = new HashSet<>();

    private long controllerRevision;
    private final Store<ImageCache> caches;
    private final CachePods pods;
    private final Detector startFailure;
    private final Index<String> byName;
    private Map<String, Signal.OfCache> signals = Map.of();

    CacheReconciler(ModuleContext context, CachePods pods) {
        super(context, ResourceKind.IMAGE_CACHE);
        this.pods = pods;
        this.startFailure = Detector.startFailure(context.settings.detect(), context.settings.classifier());
        this.caches = cluster.store(ImageCacheModule.CACHES);
        this.byName = Index.ofNames(caches, cache -> cache.subject().name());
        caches.onChange(this::cacheChanged);
        cluster.nodes.onChange(this::nodeChanged);
        cluster.nodes.onCompleteness(() -> histories.keySet().forEach(this::enqueue));
        cluster.pods.onChange(this::podChanged);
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
            controller.worked(deleted ? time.now() : pod.createdAt());
        }
        CacheHistory history = histories.get(job.qualifiedCache());
        if (history != null) {
            history.podChanged(job, before, pod);
            if (deleted) {
                history.podDeleted(pod, time.now());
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
            pods.enqueueServing(name);
        }
    }

    /** Failing fast gives up what waiting might have brought, which only a retry can bring back. Empty for no reason. */
    private String reasonToWait(CachePod pod) {
        RemedySettings remedy = context.settings.remedy();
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

    /** Notes what was found of a job's pod, and puts the repairs for such pods in place of the usual ones. */
    List<Remedy> reviseRemedies(PodView view, List<Suspicion> suspicions, List<Remedy> proposed) {
        CacheJob job = view.pod().traits().cacheJob();
        if (job == null) {
            return proposed;
        }
        CacheHistory history = histories.get(job.qualifiedCache());
        CachePod pod = pods.describe(view, job, history != null && history.hasSucceeded(job));
        if (history != null) {
            history.diagnosed(pod, suspicions);
            jobsChanged(job.qualifiedCache(), history);
        }
        List<Remedy> remedies = new ArrayList<>(1);

        FailCachePod.of(pod, startFailure, time.now()).ifPresent(fail -> remedies.add(fail.waiting(reasonToWait(pod))));
        proposed.forEach(
                remedy -> remedies.add(remedy instanceof ForceDelete plain ? new DeleteCachePod(pod, plain) : remedy));
        return remedies;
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
                    .cacheChanged(after, time.now());
        }
        enqueue(name);
        byName.get(requireNonNullElse(after, before).subject().name()).forEach(this::enqueue);
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (before != null
                && after != null
                && before.looksLike(after)
                && before.images().equals(after.images())) {
            return;
        }
        histories.forEach((name, history) -> {
            history.nodeChanged(before, after, time.now());
            gather(name);
        });
    }

    private List<ImageCache> namesakesOf(String qualifiedName) {
        return byName.get(qualifiedName.substring(qualifiedName.indexOf('/') + 1)).stream()
                .filter(other -> !other.equals(qualifiedName))
                .sorted()
                .map(other -> requireNonNull(caches.get(other)))
                .toList();
    }

    private void gather(String name) {
        enqueueBy(name, time.now().plus(GATHER));
    }

    @Override
    protected Result reconcile(String name) {
        CacheHistory history = histories.get(name);
        if (history == null) {
            signal(name, null);

            tellOthers(name, false);
            return Result.NONE;
        }

        CacheView view = history.view(
                pods.serving(name),
                namesakesOf(name),
                cluster.nodes.all(),
                cluster.nodes.isComplete(),
                context.settings.classifier(),
                time.now());
        CacheFaults faults = new CacheFaults(view, context.settings.cache());
        enqueueBy(name, view.recheckAt());
        signal(name, faults.signal(time.now()));
        List<Remedy> remedies = faults.remedies(context.settings.remedy(), time.now());

        noteHope(name, history);
        controller.setWedged(name, faults.isWedged(time.now()));
        tellOthers(name, view.cache().operation().isProcessing() || !remedies.isEmpty());
        return new Result(faults.suspicions(), remedies);
    }

    private void tellOthers(String name, boolean waits) {
        waiting.remove(name);
        if (controller.revision() != controllerRevision) {
            controllerRevision = controller.revision();
            waiting.forEach(this::enqueue);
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
