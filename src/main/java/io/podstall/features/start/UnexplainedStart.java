package io.podstall.features.start;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.StartCause;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.PodStatus;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Pending pod that has stood still for long, with nothing at work and no failure reported. */
final class UnexplainedStart {
    private UnexplainedStart() {}

    static Optional<Suspicion> inspect(PodView view, Duration tolerance) {
        Pod pod = view.pod();
        boolean takenUp = Times.isKnown(pod.status().takenUpAt())
                || !pod.status().explanation().isEmpty()
                || pod.containers().stream().anyMatch(container -> container.state() instanceof Waiting);
        if (pod.phase() != Phase.PENDING || isAtWork(view) || (!takenUp && view.nodeReady() != Truth.TRUE)) {
            return Optional.empty();
        }
        Instant since = Times.latest(
                lastStatusStep(pod),
                lastProgress(view),
                view.events().last(event -> KubeletEvents.failedStage(event.reason(), event.message()) != null),
                view.nodeReadySince());
        if (!Times.isKnown(since)) {
            return Optional.empty();
        }
        List<Evidence> evidence = new ArrayList<>(List.of(
                Evidence.seen(
                        takenUp
                                ? waitingState(pod)
                                : "the kubelet has reported nothing of this pod, though its node is Ready"),
                Evidence.seen("no progress since " + Times.format(since)
                        + (pod.status().explanation().isEmpty() ? ", and no Event says why" : ""))));
        pod.containers().stream()
                .filter(container -> container.detail().hasPostStartHook() && !container.hasStarted())
                .findFirst()
                .ifPresent(container -> evidence.add(Evidence.inferred("container " + container.name()
                        + " has a postStart hook, and one that does not return looks just so")));
        return Optional.of(new Suspicion(finding(pod, since, List.copyOf(evidence)), since.plus(tolerance)));
    }

    static Finding finding(Pod pod, Instant since, List<Evidence> evidence) {
        return Finding.of(
                        StartModule.KIND,
                        StartCause.UNKNOWN,
                        pod.subject(),
                        pod.node(),
                        since,
                        evidence,
                        Map.of(),
                        new Suspects(StartCause.UNKNOWN.blame(), true, pod.workload(), null))
                .with(NextCommand.KUBELET_LOG, Sharing.of(LifecycleStep.START, Blame.Kind.NODE, Blame.Kind.CLUSTER));
    }

    /** The last step toward starting that the pod's own status dates. */
    static Instant lastStatusStep(Pod pod) {
        PodStatus status = pod.status();
        return Times.latest(
                pod.createdAt(),
                status.scheduledAt(),
                status.takenUpAt(),
                status.readinessChangedAt(),
                status.sandboxChangedAt(),
                pod.containers().stream().map(Obstacles::lastRanAt).reduce(Times.UNKNOWN, Times::latest));
    }

    private static Instant lastProgress(PodView view) {
        Pod pod = view.pod();
        // The kubelet says Pulled of an image volume at every sync, so only the first time is a step.
        Instant volumes = pod.traits().imageVolumes().stream()
                .flatMap(image -> ImageVolumes.about(image, view.events()).all().stream())
                .map(Event::firstSeen)
                .reduce(Times.UNKNOWN, Times::latest);
        // Nothing but the write itself dates the moment at which a sidecar passed its startup probe.
        boolean afterSidecar = pod.containers().stream().anyMatch(Container::startedSidecar);
        return Times.latest(
                ImageVolumes.of(pod).without(view.events()).last(KubeletEvents::isProgress),
                volumes,
                afterSidecar ? pod.status().containersWriter().at() : Times.UNKNOWN);
    }

    private static boolean isAtWork(PodView view) {
        Pod pod = view.pod();
        PodEvents events = ImageVolumes.of(pod).without(view.events());
        for (Container container : pod.containers()) {
            boolean crashing = container.state() instanceof Waiting waiting
                    && waiting.reason().equals(KubeletEvents.CRASH_LOOP);
            boolean pulling = !container.hasStarted()
                    && events.matching(event -> PodEvents.concerns(event, container))
                            .isPulling();
            if ((container.isRunning() && !container.startedSidecar())
                    || crashing
                    || pulling
                    || events.isInPostStartHook(container)) {
                return true;
            }
        }
        return pod.traits().imageVolumes().stream()
                .anyMatch(image -> ImageVolumes.about(image, view.events()).isPulling());
    }

    static String waitingState(Pod pod) {
        if (!pod.status().explanation().isEmpty()) {
            return "its status says " + pod.status().explanation();
        }
        for (Container container : pod.containers()) {
            if (container.state() instanceof Waiting waiting) {
                return ("container " + container.name()).strip() + " reports " + waiting.reason()
                        + Evidence.detail(waiting.message());
            }
        }
        return "the kubelet has accepted the pod, but reports no container";
    }
}
