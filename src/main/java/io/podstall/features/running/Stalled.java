package io.podstall.features.running;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Suspicion;
import io.podstall.core.engine.Overrides;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A pod whose containers run, and that gets no further. */
record Stalled(Duration tolerance, Unready unready) implements Detector {
    /** A kubelet that restarts reports every running pod as Ready until it has probed it again. */
    static final StaysOpen STEADY = new StaysOpen(Duration.ofSeconds(30), Duration.ofSeconds(30));

    static Stalled of(Overrides.Thresholds settings, Unready.Replicas replicas) {
        Duration tolerance = settings.get(RunningModule.STALLED_AFTER);
        return new Stalled(
                tolerance, new Unready(tolerance, settings.get(RunningModule.READINESS_LOST_AFTER), replicas));
    }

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
                .or(() -> unready.inspect(view))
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

    /** @param container the one that holds the pod up, or empty */
    static Finding finding(Pod pod, StallCause cause, String container, Instant since, List<Evidence> evidence) {
        String state = switch (cause) {
            case INIT_CONTAINER_RUNNING -> "is still initializing";
            case POST_START_HOOK_RUNNING -> "is waiting for a hook";
            case SIDECAR_STILL_RUNNING -> "has done its work, but has not ended";
            case READINESS_LOST -> "runs, but is no longer Ready";
            case NODE_UNREACHABLE -> LostNode.KIND.state();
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
                        // While its hook runs, a container counts as waiting, and the kubelet refuses its log.
                        container.isEmpty() || cause == StallCause.POST_START_HOOK_RUNNING
                                ? NextCommand.DESCRIBE_POD
                                : new NextCommand("{kubectl} logs {pod} -c {argument}", container));
    }
}
