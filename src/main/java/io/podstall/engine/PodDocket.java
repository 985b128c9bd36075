package io.podstall.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.podstall.detect.Detector;
import io.podstall.detect.PodEvents;
import io.podstall.detect.PodView;
import io.podstall.detect.Suspicion;
import io.podstall.model.Change;
import io.podstall.model.Event;
import io.podstall.model.Pod;
import io.podstall.model.ResourceKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Follows pods and their Events. */
final class PodDocket extends Docket<TrackedPod> {
    private final PodTable pods;
    private final List<Detector> detectors;
    private final EventEvidence evidence;
    private final Regressions regressions;
    private final PodRemedies remedies;
    private int generation;

    PodDocket(Workspace shared, Regressions regressions, PodRemedies remedies) {
        super(shared);
        this.remedies = remedies;
        this.pods = cluster.pods;
        this.detectors =
                Detector.all(shared.settings().detect(), shared.settings().classifier());
        this.evidence = new EventEvidence(time, this::reconsider);
        this.regressions = regressions;
        cluster.nodes.onCompleteness(() -> reconsiderAll(pods.all()));
        cluster.nodes.onChange((before, after) -> {
            if (before == null || after == null || !before.readiness().equals(after.readiness())) {
                reconsiderAll(pods.on(requireNonNullElse(before, after).name()));
                reconsiderAll(pods.sentTo(requireNonNullElse(before, after).hostname()));
            }
        });
        remedies.onSiblingsChanged(cache -> reconsiderAll(pods.serving(cache)));
        cluster.caches.onChange((before, after) -> reconsiderAll(
                pods.serving(requireNonNullElse(before, after).subject().qualifiedName())));
        cluster.reports.onChange((before, after) ->
                reconsiderAll(pods.on(requireNonNullElse(before, after).node())));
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
                regressions.observe(tracked.pod, pod);
                remove(tracked);
            }
        } else if (change instanceof Change.Unreadable object && pods.get(object.uid()) != null) {
            // What was known of it is stale now, and must not raise a finding.
            remove(requireNonNull(pods.get(object.uid())));
        } else if (change instanceof Change.ListBegins && change.kind() == ResourceKind.POD) {
            generation++;
        } else if (change instanceof Change.ListEnds && change.kind() == ResourceKind.POD) {
            pods.all().stream()
                    .filter(tracked -> tracked.generation != generation)
                    .toList()
                    .forEach(this::remove);
        }
    }

    private void add(Event event) {
        if (PodEvents.isEvidence(event)) {
            evidence.add(event, pods.getAsKubeletKnowsIt(event.about().uid()), time.now);
        }
    }

    private void put(Pod pod) {
        TrackedPod tracked = pods.get(pod.uid());
        boolean wasInDoubt = tracked != null && Detector.mayConcern(tracked.pod);
        if (tracked == null) {
            tracked = pods.add(pod);
        } else {
            regressions.observe(tracked.pod, pod);
            tracked.history = tracked.history.after(tracked.pod, pod, time.now);
            pods.update(tracked, pod);
        }
        tracked.generation = generation;
        if (Detector.mayConcern(pod)) {
            evidence.claim(tracked);
            reconsider(tracked);
        } else if (wasInDoubt) {
            clear(tracked);
        }
    }

    private void remove(TrackedPod tracked) {
        pods.remove(tracked);
        evidence.forget(tracked);
        regressions.gone(tracked.pod.uid());
        clear(tracked);
    }

    private void clear(TrackedPod tracked) {
        evidence.release(tracked);
        shared.proposals().set(tracked, List.of());
        acquit(tracked);
    }

    private void reconsiderAll(Collection<TrackedPod> affected) {
        for (TrackedPod tracked : affected) {
            if (Detector.mayConcern(tracked.pod)) {
                reconsider(tracked);
            }
        }
    }

    @Override
    List<Suspicion> inspect(TrackedPod tracked) {
        Pod pod = tracked.pod;
        PodView view = new PodView(
                pod,
                tracked.events,
                tracked.history,
                cluster.nodes.get(pod.node()),
                cluster.nodes.covers(pod.node()),
                cluster.reports.get(pod.node()));
        List<Suspicion> suspicions = new ArrayList<>(1);
        for (Detector detector : detectors) {
            detector.inspect(view).ifPresent(suspicions::add);
        }
        shared.proposals().set(tracked, remedies.of(view, suspicions));
        return suspicions;
    }
}
