package io.podstall.core.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.repair.Repair;
import io.podstall.model.objects.Change;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ResourceKind;
import io.podstall.model.util.Relist;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Follows pods and their Events. */
final class PodReconciler extends Reconciler<TrackedPod> {
    private final PodStore pods;
    private final ModuleSet modules;
    private final EventEvidence evidence;
    private final Relist<TrackedPod> relist = new Relist<>();
    private Instant listBeganAt = Times.UNKNOWN;
    private Instant listedAt = Times.UNKNOWN;

    PodReconciler(ModuleContext context) {
        super(context);
        this.pods = cluster.pods;
        this.modules = context.settings.modules();
        this.evidence = new EventEvidence(time, modules::concerns, this::enqueue);
        cluster.nodes.onCompleteness(() -> enqueueAll(pods.all()));
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null || !before.readiness().equals(after.readiness())) {
                enqueueAll(pods.on(requireNonNullElse(before, after).name()));
            }
        });

        cluster.reports.onChange((before, after) ->
                enqueueAll(pods.on(requireNonNullElse(before, after).node())));
    }

    /** An Event that expires is not removed: what it told of still happened. */
    void apply(Change change) {
        if (change instanceof Change.Put put && put.object() instanceof Event event) {
            add(event);
        } else if (change instanceof Change.Put put && put.object() instanceof Pod pod) {
            put(pod);
        } else if (change instanceof Change.Remove remove && remove.object() instanceof Pod pod) {
            TrackedPod tracked = pods.get(pod.uid());
            if (tracked != null) {
                updated(tracked.pod, pod);
                remove(tracked);
            }
        } else if (change instanceof Change.Unreadable object && pods.get(object.uid()) != null) {
            // What was known of it is stale now, and must not raise a finding.
            remove(requireNonNull(pods.get(object.uid())));
        } else if (change instanceof Change.ListBegins && change.kind() == ResourceKind.POD) {
            listBeganAt = time.now();
            relist.begin(pods.all());
        } else if (change instanceof Change.ListEnds && change.kind() == ResourceKind.POD) {
            listedAt = listBeganAt;
            relist.end().forEach(this::remove);
        }
    }

    private void updated(Pod before, Pod after) {
        for (BiConsumer<Pod, Pod> listener : context.hooks.podUpdates) {
            listener.accept(before, after);
        }
    }

    private void add(Event event) {
        boolean isEvidence = modules.isEvidence(event);
        if (isEvidence) {
            evidence.add(event, pods.getAsKubeletKnowsIt(event.about().uid()), listedAt, time.now());
        }
        if (isEvidence || modules.isRelated(event)) {
            for (Consumer<Event> listener : context.hooks.events) {
                listener.accept(event);
            }
        }
    }

    /** The cluster's own copy of an Event is the newer. */
    void recall(Event event) {
        TrackedPod tracked = pods.getAsKubeletKnowsIt(event.about().uid());
        if (tracked != null
                && tracked.events.all().stream().noneMatch(held -> held.id().equals(event.id()))) {
            add(event);
        }
    }

    private void put(Pod pod) {
        TrackedPod tracked = pods.get(pod.uid());
        boolean wasInDoubt = tracked != null && modules.concerns(tracked.pod);
        if (tracked == null) {
            tracked = pods.add(pod);
        } else {
            updated(tracked.pod, pod);
            tracked.history = tracked.history.after(tracked.pod, pod, time.now());
            pods.update(tracked, pod);
        }
        relist.seen(tracked);
        if (modules.concerns(pod)) {
            evidence.claim(tracked);
            enqueue(tracked);
        } else if (wasInDoubt && endsLate(tracked)) {
            evidence.setAside(tracked);
            enqueue(tracked);
        } else if (wasInDoubt) {
            clear(tracked);
        }
    }

    private void remove(TrackedPod tracked) {
        pods.remove(tracked);
        evidence.forget(tracked);
        relist.seen(tracked);
        clear(tracked);
    }

    private void clear(TrackedPod tracked) {
        evidence.release(tracked);

        forget(tracked);
    }

    void enqueueAll(Collection<TrackedPod> affected) {
        for (TrackedPod tracked : affected) {
            if (modules.concerns(tracked.pod)) {
                enqueue(tracked);
            }
        }
    }

    @Override
    protected Result reconcile(TrackedPod tracked) {
        Pod pod = tracked.pod;
        PodView view = new PodView(
                pod,
                tracked.events,
                tracked.history,
                cluster.nodes.get(pod.node()),
                cluster.nodes.covers(pod.node()),
                cluster.reports.get(pod.node()));
        List<Suspicion> suspicions = new ArrayList<>(1);
        for (Detector detector : context.hooks.detectors) {
            detector.inspect(view).ifPresent(suspicions::add);
        }
        for (BiFunction<Pod, Suspicion, Suspicion> refiner : context.hooks.refiners) {
            suspicions.replaceAll(suspicion -> refiner.apply(pod, suspicion));
        }
        List<Repair> repairs = List.of();
        for (ModuleContext.PodRepairs source : context.hooks.podRepairs) {
            repairs = source.revise(view, suspicions, repairs);
        }
        return new Result(suspicions, repairs);
    }
}
