package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Index;
import io.podstall.core.engine.ModuleContext;
import io.podstall.core.engine.Notes;
import io.podstall.core.engine.Reconciler;
import io.podstall.core.engine.Store;
import io.podstall.core.repair.Repair;
import io.podstall.core.repair.RepairSettings;
import io.podstall.features.start.StartFailure;
import io.podstall.features.termination.ForceDelete;
import io.podstall.model.findings.Signal;
import io.podstall.model.objects.CacheJob;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Follows ImageCaches, by qualified name, with what was seen of their jobs and nodes. */
final class CacheReconciler extends Reconciler<String> {
    /** Judging a cache visits every node, so changes to its pods and nodes are gathered for this long. */
    private static final Duration GATHER = Duration.ofSeconds(1);

    private final Map<String, CacheHistory> histories = new HashMap<>();
    private final ControllerHistory controller = new ControllerHistory();
    /** Those whose faults or repairs depend on what the controller is doing for the others. */
    private final Set<String> waiting = new HashSet<>();

    private final Map<String, FailFast> failFast = new HashMap<>();
    /** Those whose operation is left to run, whichever of its pods are failing. */
    private final Set<String> leftToRun = new HashSet<>();

    private long controllerRevision;
    private final Store<ImageCache> caches;
    private final CachePods pods;
    private final ControllerPods controllerPods;
    final Notes notes;
    private final Function<String, Detector> startFailureIn;
    private final Index<String> byName;
    private Map<String, Signal.OfCache> signals = Map.of();

    CacheReconciler(ModuleContext context, CachePods pods) {
        super(context, ResourceKind.IMAGE_CACHE);
        this.pods = pods;
        this.controllerPods = new ControllerPods(context, controller);
        this.notes = new Notes(() -> histories.keySet().forEach(this::reconcileNow));
        this.startFailureIn =
                context.byNamespace(thresholds -> StartFailure.of(thresholds, context.settings.classifier()));
        this.caches = cluster.store(ImageCacheModule.CACHES);
        this.byName = Index.ofNames(caches, cache -> cache.subject().name());
        caches.onChange(this::cacheChanged);
        notes.keepRecalledWhile(uid -> !caches.isComplete()
                || caches.all().stream().anyMatch(cache -> cache.subject().uid().equals(uid)));
        cluster.nodes.onChange(this::nodeChanged);
        cluster.nodes.onCompleteness(() -> histories.keySet().forEach(this::enqueue));
        cluster.pods.onChange(this::podChanged);
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod pod = requireNonNullElse(after, before);
        CacheJob job = pod.traits().cacheJob();
        if (job == null) {
            if (pod.traits().cacheController() != null && controllerPods.changed(before, after)) {
                histories.keySet().forEach(this::enqueue);
            }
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
                history.podDeleted(job, pod, time.now());
            }
            jobsChanged(job.qualifiedCache(), history);
        }
    }

    private void jobsChanged(String name, CacheHistory history) {
        gather(name);
        noteFailFast(name, failFastOf(name), history.jobs());
    }

    private FailFast failFastOf(String name) {
        return failFast.getOrDefault(name, FailFast.NO_OPERATION);
    }

    /** The decision on each pod rests on the whole operation, so they are all judged again when that changes. */
    private void noteFailFast(String name, FailFast next, JobHistory jobs) {
        boolean changed = next.reasonToWait(jobs).isPresent() ? leftToRun.add(name) : leftToRun.remove(name);
        FailFast before = requireNonNullElse(failFast.put(name, next), FailFast.NO_OPERATION);
        if (changed || before.givesWay() != next.givesWay() || before.holdsUpOthers() != next.holdsUpOthers()) {
            pods.enqueueServing(name);
        }
    }

    private Optional<FailCachePod> fail(CachePod pod, @Nullable CacheHistory history) {
        Detector startFailure = startFailureIn.apply(pod.pod().namespace());
        return FailCachePod.of(pod, startFailure, time.now(), urgencyOf(pod, history));
    }

    /** A pod that is failed early loses its chance to succeed, so a retry must be able to follow. */
    private FailCachePod.Urgency urgencyOf(CachePod pod, @Nullable CacheHistory history) {
        RepairSettings repair = context.settings.repair();
        FailFast operation = failFastOf(pod.job().qualifiedCache());
        if (repair.mode(RetryCache.TYPE).compareTo(repair.mode(FailCachePod.TYPE)) < 0
                || controllerPods.settings().retryAttempts() == 0) {
            return new FailCachePod.Urgency(
                    "retryCache is not enforced to make up for failing it", false, operation.holdsUpOthers());
        }
        String reasonToWait = history == null
                ? ""
                : operation.reasonToWait(pod, history.jobs()).orElse("");
        return new FailCachePod.Urgency(reasonToWait, operation.givesWay(), operation.holdsUpOthers());
    }

    Map<String, Signal.OfCache> signals() {
        return signals;
    }

    /** Notes what was found of a job's pod, and puts the repairs for such pods in place of the usual ones. */
    List<Repair> reviseRepairs(PodView view, List<Suspicion> suspicions, List<Repair> proposed) {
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
        List<Repair> repairs = new ArrayList<>(1);
        fail(pod, history).ifPresent(repairs::add);
        proposed.forEach(
                repair -> repairs.add(repair instanceof ForceDelete plain ? new DeleteCachePod(pod, plain) : repair));
        return repairs;
    }

    private void cacheChanged(@Nullable ImageCache before, @Nullable ImageCache after) {
        String name = requireNonNullElse(after, before).subject().qualifiedName();
        if (before == null || after == null || !before.subject().equals(after.subject())) {
            histories.remove(name);
            failFast.remove(name);
            leftToRun.remove(name);
            controller.forget(name);
            if (before != null) {
                notes.forget(before.subject().uid());
            }
        }
        if (after != null) {
            histories
                    .computeIfAbsent(name, absent -> new CacheHistory(after, controller))
                    .cacheChanged(after, cluster.nodes.all(), time.now());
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

        CacheSettings settings = controllerPods.settings();
        String uid = requireNonNull(caches.get(name)).subject().uid();
        notes.takeRecalled(uid).flatMap(CacheNote::parse).ifPresent(history::recall);
        CacheView view = history.view(
                pods.serving(name),
                namesakesOf(name),
                cluster.nodes.all(),
                cluster.nodes.isComplete(),
                context.settings.classifier(),
                settings.maxSurge(),
                time.now());
        notes.set(uid, history.note().map(CacheNote::text));
        CacheFaults faults = new CacheFaults(view, settings);
        enqueueBy(name, view.recheckAt());
        signal(name, faults.signal(time.now()));
        List<Repair> repairs = faults.repairs(context.settings.repair(), time.now());

        FailFast next = FailFast.of(view, history.jobs(), settings, time.now());
        enqueueBy(name, next.recheckAt());
        noteFailFast(name, next, history.jobs());
        controller.setWedged(name, faults.isWedged(time.now()));
        tellOthers(name, view.cache().operation().isProcessing() || !repairs.isEmpty());
        return new Result(faults.suspicions(), repairs);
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
