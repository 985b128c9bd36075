package io.podstall.features.running;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Probe;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.Harmless;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A pod whose containers run, and that gets no further.
 *
 * @param servedUntil until when a pod of the same revision was Ready; {@link Times#NEVER} if one still is
 */
record Stalled(Duration tolerance, Function<Workload, Instant> servedUntil) implements Detector {
    /** After its probes' allowance, time for one to pass and for the status to say so. */
    private static final Duration PROBE_ROUND = Duration.ofMinutes(1);

    /** A kubelet that restarts reports every running pod as Ready until it has probed it again. */
    private static final StaysOpen STEADY = new StaysOpen(Duration.ofSeconds(30), Duration.ofSeconds(30));

    private static final Pattern SEALED = Pattern.compile("Sealed\\s+true");

    static boolean mayStall(Pod pod) {
        return !pod.isReady() && pod.deletion() == null && !pod.phase().isTerminal() && pod.isScheduled();
    }

    @Override
    public Optional<Suspicion> inspect(PodView view) {
        if (!mayStall(view.pod())) {
            return Optional.empty();
        }
        return inHook(view)
                .or(() -> inInit(view.pod()))
                .or(() -> behindSidecar(view.pod()))
                .map(finding -> new Suspicion(finding.with(STEADY), due(finding.since())))
                .or(() -> unready(view))
                .map(suspicion -> LostNode.hold(view, suspicion));
    }

    private Instant due(Instant since) {
        return Times.isKnown(since) && !since.equals(Times.NEVER) ? since.plus(tolerance) : Times.NEVER;
    }

    private static Optional<Finding> inHook(PodView view) {
        return view.pod().containers().stream()
                .filter(view.events()::isInPostStartHook)
                .findFirst()
                .map(container -> {
                    String seen = Containers.label(container)
                            + " was started and has a postStart hook, but is still not reported as running";
                    return finding(
                            view.pod(),
                            StallCause.POST_START_HOOK_RUNNING,
                            container.name(),
                            view.events().last(KubeletEvents.STARTED, container),
                            List.of(Evidence.seen(seen), Evidence.inferred("the hook has not returned")));
                });
    }

    private static Optional<Finding> inInit(Pod pod) {
        return pod.containers().stream()
                .filter(container -> container.init()
                        && container.isRunning()
                        && !container.detail().sidecar()
                        && !container.startedSidecar())
                .findFirst()
                .map(
                        container -> finding(
                                pod,
                                StallCause.INIT_CONTAINER_RUNNING,
                                container.name(),
                                container.detail().runningSince(),
                                List.of(
                                        Evidence.seen(Containers.label(container)
                                                + " is still running, and the others wait for it"),
                                        Evidence.inferred(
                                                "nothing tells an endless wait from long work, such as a migration, so its severity is info"))));
    }

    private static Optional<Finding> behindSidecar(Pod pod) {
        Map<Boolean, List<Container>> running = pod.containers().stream()
                .filter(container -> !container.init())
                .collect(Collectors.partitioningBy(Container::isRunning));
        List<Container> left = requireNonNull(running.get(true));
        List<Container> done = requireNonNull(running.get(false));
        boolean held = pod.workload().isJob()
                && !left.isEmpty()
                && (left.stream().allMatch(Containers::isNamedAsSidecar)
                        || done.stream()
                                .anyMatch(container ->
                                        container.state() instanceof Terminated ended && ended.exitCode() != 0))
                && !done.stream().allMatch(Containers::isNamedAsSidecar)
                && done.stream()
                        .allMatch(container ->
                                container.state() instanceof Terminated ended && !container.mayRestartAfter(ended));
        if (!held) {
            return Optional.empty();
        }
        String ended = done.stream()
                .map(container -> Containers.label(container) + " ended with exit code "
                        + ((Terminated) container.state()).exitCode())
                .collect(joining(", "));
        List<Evidence> evidence = List.of(
                Evidence.seen(ended + "; still running: "
                        + left.stream().map(Container::name).collect(joining(", "))),
                Evidence.inferred(
                        "the Job neither completes nor retries while that runs, and a sidecar does not end by itself"));
        return Optional.of(finding(
                pod, StallCause.SIDECAR_STILL_RUNNING, left.get(0).name(), pod.lastContainerFinishedAt(), evidence));
    }

    private Optional<Suspicion> unready(PodView view) {
        Pod pod = view.pod();
        // A Job serves nothing, and a container that is down is another kind's business.
        if (pod.phase() != Phase.RUNNING
                || pod.status().conditions().ready() != Truth.FALSE
                || pod.workload().isJob()
                || !pod.containers().stream()
                        .allMatch(container -> container.init()
                                ? !container.detail().sidecar() || container.isRunning()
                                : container.isRunning())) {
            return Optional.empty();
        }
        List<Container> unready = pod.containers().stream()
                .filter(container -> container.detail().unready())
                .toList();
        String gates = pod.status().conditions().unreadyBecause();
        Optional<Event> probe = view.events()
                .latest(event -> !unready.isEmpty()
                        && (Probe.READINESS.failedIn(event) || Probe.STARTUP.failedIn(event))
                        && unready.stream().anyMatch(container -> PodEvents.concerns(event, container)));
        List<Evidence> evidence = new ArrayList<>();
        evidence.add(Evidence.seen(whatIsUnready(unready, gates)));
        probe.map(Evidence::seen).ifPresent(evidence::add);

        Instant since = unready.stream()
                .map(container -> container.detail().runningSince())
                .reduce(pod.status().readinessChangedAt(), Times::latest);

        Instant warm = unready.stream()
                .map(Container::detail)
                .filter(detail ->
                        Times.isKnown(detail.runningSince()) && !detail.warmUp().isZero())
                .map(detail -> detail.runningSince().plus(detail.warmUp()).plus(PROBE_ROUND))
                .reduce(Times.UNKNOWN, Times::latest);
        // Each pod of a DaemonSet serves its own node, so none stands by for another.
        Instant served = pod.workload().isDaemonSet() ? Times.UNKNOWN : servedUntil.apply(pod.workload());
        boolean sealed =
                probe.filter(event -> SEALED.matcher(event.message()).find()).isPresent();
        boolean excused = sealed || served.equals(Times.NEVER);
        if (excused) {
            evidence.add(Evidence.inferred(
                    sealed
                            ? "it is a Vault that waits to be unsealed"
                            : "another pod of its revision is Ready, so it may be a standby"));
        }
        StallCause cause = unready.isEmpty() && gates.isEmpty() ? StallCause.UNKNOWN : StallCause.NOT_READY;
        Finding finding =
                finding(pod, cause, unready.isEmpty() ? "" : unready.get(0).name(), since, List.copyOf(evidence));
        if (excused) {
            return Optional.of(new Suspicion(finding, Times.NEVER));
        }
        return Optional.of(new Suspicion(
                finding.with(STEADY, new Harmless(warm)),
                Times.latest(due(Times.latest(since, served, view.nodeReadySince())), warm)));
    }

    /** @param container the one that holds the pod up, or empty */
    private static Finding finding(
            Pod pod, StallCause cause, String container, Instant since, List<Evidence> evidence) {
        String state = switch (cause) {
            case INIT_CONTAINER_RUNNING -> "is still initializing";
            case POST_START_HOOK_RUNNING -> "is waiting for a hook";
            case SIDECAR_STILL_RUNNING -> "has done its work, but has not ended";
            case NOT_READY, UNKNOWN -> "runs, but is not Ready";
        };
        return Finding.of(
                        RunningModule.STALLED,
                        cause,
                        pod.subject(),
                        pod.node(),
                        since,
                        evidence,
                        container.isEmpty() ? Map.of() : Map.of("container", container),
                        Suspects.of(Blame.Kind.WORKLOAD, pod))
                .with(
                        cause == StallCause.SIDECAR_STILL_RUNNING
                                ? Sharing.of(LifecycleStep.NONE)
                                : RunningModule.BY_SURROUNDINGS,
                        new EarlyWarning(state),
                        container.isEmpty()
                                ? NextCommand.DESCRIBE_POD
                                : new NextCommand("{kubectl} logs {pod} -c {argument}", container));
    }

    private static String whatIsUnready(List<Container> unready, String gates) {
        if (!unready.isEmpty()) {
            return "running, but not ready: "
                    + unready.stream().map(Containers::label).collect(joining(", "));
        }
        return gates.isEmpty()
                ? "its Ready condition is False, and nothing seen says why"
                : "its containers are ready, but " + gates;
    }
}
