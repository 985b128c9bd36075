package io.podstall.features.termination;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.features.volumes.AwaitsTeardown;
import io.podstall.features.volumes.Orphans;
import io.podstall.features.volumes.RemainsEvidence;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harm;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A pod that is still there well after its grace period ended. */
public record StuckTerminating(Duration tolerance) implements Detector {

    /** A kubelet that has just come back needs a moment to work off its deletions. */
    private static final Duration NODE_RECOVERY = Duration.ofMinutes(1);

    /** A final or forced delete first sets the grace period to 0, and removes the pod in a second write. */
    private static final Duration REMOVAL = Duration.ofSeconds(10);

    private static final StaysOpen DURING_REMOVAL = new StaysOpen(REMOVAL, Duration.ZERO);

    private record Diagnosis(TerminationCause cause, Blame.Kind blame, List<Evidence> evidence) {
        Diagnosis(TerminationCause cause, Evidence... evidence) {
            this(cause, cause.blame(), List.of(evidence));
        }
    }

    @Override
    public Optional<Suspicion> inspect(PodView view) {
        Pod pod = view.pod();
        Pod.Deletion deletion = pod.deletion();
        if (deletion == null) {
            return Optional.empty();
        }
        Optional<Diagnosis> killFailure = killFailure(view, deletion);
        Diagnosis diagnosis = diagnose(view, deletion, killFailure);
        TerminationCause cause = diagnosis.cause();
        Instant deadline =
                Times.earliest(deletion.deadline(), Times.orElse(view.history().earliestDeadline(), Times.NEVER));
        // The kubelet's last delete drops the grace period, which can date the deadline long before the pod stopped.
        Instant since = deletion.graceSeconds() == 0 ? Times.latest(deadline, pod.lastContainerFinishedAt()) : deadline;
        Instant due = since.plus(tolerance);
        if (deletion.graceSeconds() > 0) {
            due = Times.latest(due, view.nodeReadySince().plus(Collections.min(List.of(tolerance, NODE_RECOVERY))));
        }

        boolean isBeingRemoved =
                deletion.graceSeconds() == 0 && deletion.finalizers().isEmpty();
        if (isBeingRemoved) {
            due = Times.latest(due, view.history().graceEndedAt().plus(Collections.min(List.of(tolerance, REMOVAL))));
        }
        List<Evidence> evidence = new ArrayList<>(diagnosis.evidence());
        if (Times.isKnown(deadline)) {
            evidence.add(Evidence.seen("the pod should have been gone by " + Times.format(deadline)));
        }
        Finding finding = Finding.of(
                        TerminationModule.KIND,
                        cause,
                        pod.subject(),
                        pod.node(),
                        since,
                        List.copyOf(evidence),
                        Map.of(),
                        Suspects.of(diagnosis.blame(), pod))
                .with(
                        nextCommand(cause),
                        isBeingRemoved ? DURING_REMOVAL : StaysOpen.WHILE_SUSPECTED,
                        sharing(cause),
                        new AwaitsTeardown());
        if (cause == TerminationCause.NODE_UNREACHABLE
                && pod.isMissedFrom(requireNonNull(view.node()).readyChangedAt())) {
            finding = finding.with(Harm.TAKES_A_REPLICA);
        }
        if (cause == TerminationCause.VOLUME_TEARDOWN && view.report() != null) {
            finding = Orphans.withRemains(finding, view.report(), pod.uidOnNode());
        }
        return Optional.of(new Suspicion(killFailure.isPresent() ? finding.with(new StopFailure()) : finding, due));
    }

    private static Diagnosis diagnose(PodView view, Pod.Deletion deletion, Optional<Diagnosis> killFailure) {
        Pod pod = view.pod();
        if (deletion.graceSeconds() == 0 && !deletion.finalizers().isEmpty()) {
            return new Diagnosis(
                    TerminationCause.FINALIZER,
                    Evidence.seen("its grace period is 0, and it has the "
                            + (deletion.finalizers().size() == 1 ? "finalizer " : "finalizers ")
                            + String.join(", ", deletion.finalizers())),
                    Evidence.inferred("nothing but a finalizer keeps the object"));
        }
        if (view.nodeIsGone()) {
            return new Diagnosis(
                    TerminationCause.NODE_GONE,
                    Evidence.seen(pod.node() + " is not among the nodes"),
                    Evidence.inferred("no kubelet is left to confirm that the pod stopped"));
        }
        // A kubelet that reports itself not Ready still writes Events, and they say more than the condition.
        if (killFailure.isPresent() && view.nodeReady() != Truth.UNKNOWN) {
            return killFailure.get();
        }
        Node node = view.node();
        if (node != null && (node.ready() == Truth.UNKNOWN || node.ready() == Truth.FALSE)) {
            String state = node.ready() == Truth.UNKNOWN ? " has stopped reporting" : " is not Ready";
            return new Diagnosis(
                    TerminationCause.NODE_UNREACHABLE,
                    Evidence.seen("node " + node.name() + state
                            + Evidence.detail(node.readiness().detail())),
                    Evidence.inferred("the pod's status is stale, and its containers may still run"));
        }
        Optional<Event> pull = pullInProgress(view);
        if (pull.isPresent() && deletion.graceSeconds() > 0) {
            return new Diagnosis(
                    TerminationCause.PULL_IN_PROGRESS,
                    Evidence.seen(pull.get()),
                    Evidence.inferred("that pull has not ended, and the kubelet waits for it before it stops the pod"));
        }
        if (pod.hasStopped() && deletion.graceSeconds() > 0) {
            return afterContainers(pod);
        }
        return new Diagnosis(TerminationCause.UNKNOWN, TerminationCause.UNKNOWN.blame(), unexplained(view, deletion));
    }

    private static Optional<Event> pullInProgress(PodView view) {
        return view.pod().containers().stream()
                .filter(container -> container.state() instanceof ContainerState.Waiting
                        && !view.pod().phase().isTerminal())
                .map(container -> view.events().matching(event -> PodEvents.concerns(event, container)))
                .filter(PodEvents::isPulling)
                .flatMap(events -> events.latest(event -> event.reason().equals(KubeletEvents.PULLING)).stream())
                .findFirst();
    }

    /** From 1.27 a kubelet stops the sandbox and releases devices, then publishes a terminal phase, and then unmounts. */
    private static Diagnosis afterContainers(Pod pod) {
        Evidence unfinished =
                Evidence.seen("its containers have stopped, but the kubelet has not reported it finished");
        if (!pod.phase().isTerminal() && pod.traits().claimsDevices()) {
            return new Diagnosis(
                    TerminationCause.DEVICE_TEARDOWN,
                    unfinished,
                    Evidence.inferred(
                            "the driver of its resource claims cannot release a device; the kubelet emits no Event for that"));
        }
        // Only kubelets from 1.29 report this condition.
        if (!pod.phase().isTerminal() && pod.status().sandbox() != Truth.UNREPORTED) {
            Evidence inferred = Evidence.inferred(
                    "its sandbox or network cannot be torn down; the Events that said why may have expired");
            return new Diagnosis(TerminationCause.UNKNOWN, Blame.Kind.NODE, List.of(unfinished, inferred));
        }
        return new Diagnosis(
                TerminationCause.VOLUME_TEARDOWN,
                Evidence.seen("its containers have stopped, but the kubelet has not released it"),
                Evidence.inferred(
                        pod.phase().isTerminal()
                                ? "a volume cannot be unmounted or removed; the kubelet emits no Event for that"
                                : "a volume cannot be unmounted, if the kubelet is older than 1.27; on a newer one it is the sandbox"));
    }

    private static Optional<Diagnosis> killFailure(PodView view, Pod.Deletion deletion) {
        Instant requested = Times.earliest(
                deletion.requestedAt(), Times.orElse(view.history().earliestDeadline(), Times.NEVER));
        return view.events().all().stream()
                .filter(event -> event.reason().equals(KubeletEvents.KILL_FAILED) || isStillStopping(event, view.pod()))
                .filter(event -> !event.lastSeen().isBefore(requested) && !wasOvercome(event, view.pod()))
                .sorted(Comparator.comparing(Event::lastSeen).reversed())
                .map(event -> new Diagnosis(TerminationCause.ofKillFailure(event.message()), Evidence.seen(event)))
                .min(Comparator.comparing(Diagnosis::cause));
    }

    /** Restarts before the deletion count in the same Event, so it must have gone on past the deadline. */
    private static boolean isStillStopping(Event event, Pod pod) {
        return KubeletEvents.isRepeatedStop(event)
                && !pod.hasStopped()
                && event.lastSeen().isAfter(requireNonNull(pod.deletion()).deadline());
    }

    /** The kubelet publishes a terminal phase only once the containers and the sandbox have stopped. */
    private static boolean wasOvercome(Event failure, Pod pod) {
        if (!pod.hasStopped()) {
            return false;
        }
        Instant stopped = pod.lastContainerFinishedAt();
        return pod.phase().isTerminal()
                ? !failure.lastSeen()
                        .isAfter(Times.latest(
                                stopped,
                                pod.status().sandboxChangedAt(),
                                pod.status().phaseWriter().at()))
                : failure.lastSeen().isBefore(stopped);
    }

    private static List<Evidence> unexplained(PodView view, Pod.Deletion deletion) {
        if (deletion.graceSeconds() == 0) {
            return List.of(
                    Evidence.seen("its grace period is 0, and it has no finalizer"),
                    Evidence.inferred("a delete was interrupted; repeating it should remove the pod"));
        }
        String running = view.pod().containers().stream()
                .filter(Container::isRunning)
                .map(Container::name)
                .collect(Collectors.joining(", "));
        if (running.isEmpty() && view.pod().status().debugging()) {
            running = "an ephemeral container";
        }
        Evidence state = Evidence.seen(
                running.isEmpty()
                        ? "the kubelet has not reported its containers stopped, and no Event says why"
                        : "still running: " + running + "; no Event says why");
        return view.node() == null
                ? List.of(state, Evidence.inferred("its node was not examined, and may be down"))
                : List.of(state);
    }

    private static Sharing sharing(TerminationCause cause) {
        return switch (cause) {
            case FINALIZER -> Sharing.of(LifecycleStep.NONE, Blame.Kind.CLUSTER);
            case VOLUME_TEARDOWN -> Sharing.of(LifecycleStep.NONE, Blame.Kind.NODE, Blame.Kind.STORAGE_DRIVER);
            default -> Sharing.of(LifecycleStep.NONE, Blame.Kind.NODE);
        };
    }

    private static NextCommand nextCommand(TerminationCause cause) {
        return switch (cause) {
            case FINALIZER -> new NextCommand("{kubectl} get pod {pod} -o jsonpath='{.metadata.finalizers}'");
            case NODE_GONE -> new NextCommand("kubectl -n kube-system get leases");
            case NODE_UNREACHABLE -> new NextCommand("kubectl describe node {node}");
            case NETWORK_TEARDOWN_FAILED, DEVICE_TEARDOWN ->
                new NextCommand("kubectl get pods -A -o wide --field-selector spec.nodeName={node}");
            case VOLUME_TEARDOWN -> RemainsEvidence.FIND_HOLDERS;
            case CONTAINER_KILL_FAILED, PULL_IN_PROGRESS, UNKNOWN -> NextCommand.KUBELET_LOG;
        };
    }
}
