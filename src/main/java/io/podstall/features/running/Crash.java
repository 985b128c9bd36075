package io.podstall.features.running;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Probe;
import io.podstall.core.detect.Restarts;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Fact;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.ProgramOutput;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.Suspects;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.ProbeSpec;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a container last ended, and what its Events add.
 *
 * @param run null if the status does not say
 */
record Crash(Container container, @Nullable Terminated run, PodEvents events) {
    /** The spam filter lets one Event of a type through in five minutes, and the kubelet has several to send. */
    private static final Duration STILL_TRUE = Duration.ofHours(1);

    /** By default, three failures ten seconds apart. */
    private static final Duration QUICKEST_PROBE_KILL = Duration.ofSeconds(20);

    /** More than most grace periods. */
    private static final Duration TIME_TO_STOP = Duration.ofMinutes(2);

    /** A program at its memory limit is killed in one run and fails by itself in the next. */
    private static final StaysOpen STEADY = new StaysOpen(Restarts.STABLE_RUN, Duration.ZERO);

    /** As a program ends when it is told to, or made to. */
    private static final Set<Integer> STOPPED = Set.of(0, 137, 143);

    private static final Map<Integer, String> EXIT_CODES = Map.of(
            126, "a shell gives 126 for a command that it cannot execute",
            127, "a shell gives 127 for a command that it cannot find",
            132, "132 is SIGILL, as from a program that was built for another CPU",
            134, "134 is SIGABRT: the program aborted itself",
            137, "137 is SIGKILL, which alone does not show who sent it",
            139, "139 is SIGSEGV: the program crashed",
            143, "143 is SIGTERM: something told the program to stop");

    static Crash of(Container container, PodEvents events) {
        return new Crash(
                container, container.lastRun(), events.matching(event -> PodEvents.concerns(event, container)));
    }

    Instant endedAt() {
        if (run != null && run.isRestartOfAll()) {
            return container.detail().runningSince();
        }
        return run == null ? Times.UNKNOWN : run.finishedAt();
    }

    /** Zero if it is not known. */
    Duration length() {
        return run == null ? Duration.ZERO : run.length();
    }

    CrashCause cause() {
        if (run != null && run.isOutOfMemory()) {
            return CrashCause.OUT_OF_MEMORY;
        }
        if (hookError().isPresent()) {
            return CrashCause.POST_START_HOOK_FAILED;
        }
        return kill().map(Crash::causeOf).orElseGet(() -> {
            if (container.init() && !container.detail().sidecar() && (run == null || run.exitCode() != 0)) {
                return CrashCause.INIT_CONTAINER_FAILED;
            }
            if (run == null || run.isRestartOfAll()) {
                return CrashCause.UNKNOWN;
            }
            return run.exitCode() == 0 ? CrashCause.EXITED_CLEANLY : CrashCause.EXITED_WITH_ERROR;
        });
    }

    /** Kubelets show this between a hook's failure and the next start. */
    Optional<String> hookError() {
        return container.state() instanceof Waiting waiting && waiting.reason().equals(KubeletEvents.HOOK_ERROR)
                ? Optional.of(waiting.message())
                : Optional.empty();
    }

    private Optional<Event> livenessFailure() {
        return events.latest(event -> Probe.countsTowardAKill(event) && (run == null || event.count() >= 3));
    }

    /** A status never shows that a probe did the killing. A probe that merely fails may be a crash's effect. */
    Optional<Event> kill() {
        return events.latest(event -> KubeletEvents.isKill(event.reason(), event.message()) && explainsRun(event, true))
                .or(() -> livenessFailure().filter(event -> explainsRun(event, false)));
    }

    private boolean explainsRun(Event event, boolean certain) {
        if (run == null) {
            return true;
        }
        if (certain && Times.isKnown(run.startedAt()) && !event.lastSeen().isBefore(run.startedAt())) {
            return true;
        }
        // Later Events may have been dropped. A program that handles SIGTERM ends with any code, so a habit counts too.
        return (STOPPED.contains(run.exitCode())
                        || (certain
                                && event.count() > 1
                                && (length().compareTo(QUICKEST_PROBE_KILL) >= 0
                                        || event.reason().equals(KubeletEvents.HOOK_FAILED))))
                && event.lastSeen().plus(STILL_TRUE).isAfter(run.finishedAt());
    }

    private static CrashCause causeOf(Event kill) {
        if (kill.reason().equals(KubeletEvents.HOOK_FAILED)) {
            return CrashCause.POST_START_HOOK_FAILED;
        }
        return Probe.in(kill.message()).equals(Optional.of(Probe.STARTUP))
                ? CrashCause.STARTUP_PROBE_FAILED
                : CrashCause.LIVENESS_PROBE_FAILED;
    }

    List<Evidence> evidence() {
        CrashCause cause = cause();
        ContainerDetail detail = container.detail();
        List<Evidence> evidence = new ArrayList<>();
        evidence.add(Evidence.seen(Containers.label(container)
                + (detail.restarts() == 0
                        ? " is being restarted"
                        : " has been restarted " + Text.count(detail.restarts(), "time"))
                + ending()));
        lastWords().ifPresent(evidence::add);
        if (cause == CrashCause.OUT_OF_MEMORY) {
            evidence.add(Evidence.seen(detail.memoryLimit().describe()));
        } else if (hookError().isPresent()) {
            evidence.add(Evidence.seen("it reports " + KubeletEvents.HOOK_ERROR
                    + Evidence.detail(hookError().get())));
        } else if (kill().isPresent()) {
            Optional<Probe> probe = Probe.in(kill().get().message());
            Stream.concat(kill().stream(), probe.flatMap(failed -> events.latest(failed::failedIn)).stream())
                    .distinct()
                    .map(Evidence::seen)
                    .forEach(evidence::add);
        } else if (run != null) {
            hint(run, cause).map(Evidence::inferred).ifPresent(evidence::add);
            livenessFailure().ifPresent(event -> {
                evidence.add(Evidence.seen(event));
                evidence.add(Evidence.inferred(
                        "its liveness probe fails too, but no Event shows whether that is the cause or an effect"));
            });
        }
        events.latest(event -> event.reason().equals(KubeletEvents.SANDBOX_CHANGED) && event.count() > 1)
                .map(Evidence::seen)
                .ifPresent(evidence::add);
        return List.copyOf(evidence);
    }

    private Optional<Evidence> lastWords() {
        return Optional.ofNullable(run)
                .map(Terminated::message)
                .filter(message -> !message.isEmpty())
                .map(message -> Evidence.seen("its termination message: " + message));
    }

    private String ending() {
        if (run == null) {
            return "; how it ends is not shown";
        }
        if (run.isRestartOfAll()) {
            return "; a rule with the action RestartAllContainers restarts it, and the kubelet then erases how it ended";
        }
        String length = Times.isKnown(run.startedAt()) && Times.isKnown(run.finishedAt())
                ? " after " + Times.format(length())
                : "";
        return "; it last ended with exit code " + run.exitCode()
                + (run.reason().isEmpty() ? "" : " (" + run.reason() + ")") + length;
    }

    private Optional<String> hint(Terminated ended, CrashCause cause) {
        if (ended.isRestartOfAll()) {
            return Optional.empty();
        }
        String probe = container.detail().probes().liveness() != null && STOPPED.contains(ended.exitCode())
                ? "; its liveness probe may be why, if the Events that said so were dropped"
                : "";
        return cause == CrashCause.EXITED_CLEANLY
                ? Optional.of(
                        "nothing tells this from a program that is meant to exit and be restarted, so its severity is info"
                                + probe)
                : Optional.ofNullable(EXIT_CODES.get(ended.exitCode())).map(meaning -> meaning + probe);
    }

    /** The finding, whether or not it is due. */
    Finding finding(PodView view) {
        Finding finding = finding(view.pod())
                .with(lastWords().stream().map(ProgramOutput::new).toArray(Fact[]::new));
        return switch (cause()) {
            case LIVENESS_PROBE_FAILED ->
                FailingProbe.narrow(
                        finding,
                        Probe.LIVENESS,
                        container,
                        view,
                        outlived(container.detail().probes().liveness()));
            case STARTUP_PROBE_FAILED -> FailingProbe.narrow(finding, Probe.STARTUP, container, view, false);
            case EXITED_WITH_ERROR, INIT_CONTAINER_FAILED ->
                run == null || run.message().isEmpty()
                        ? finding
                        : ProgramError.narrow(finding, ProgramError.in(ProgramLog.of(run.message())));
            default -> finding;
        };
    }

    /** The run was too long for the probe to have failed from its start. */
    private boolean outlived(@Nullable ProbeSpec probe) {
        return probe != null
                && length().compareTo(probe.allowance()
                                .plus(container.detail().probes().warmUp())
                                .plus(TIME_TO_STOP))
                        > 0;
    }

    private Finding finding(Pod pod) {
        CrashCause cause = cause();
        Map<String, String> details = new TreeMap<>();
        details.put("container", container.name());
        details.put("restarts", Integer.toString(container.detail().restarts()));
        if (run != null && !run.isRestartOfAll()) {
            details.put("exitCode", Integer.toString(run.exitCode()));
        }
        Instant firstBackOff = backOffs().map(Event::firstSeen).reduce(Times.NEVER, Times::earliest);
        Instant since = Times.earliest(firstBackOff, Times.orElse(endedAt(), pod.lastChangeAt()));
        Finding finding = Finding.of(
                        RunningModule.CRASH_LOOP,
                        cause,
                        pod.subject(),
                        pod.node(),
                        since,
                        evidence(),
                        Collections.unmodifiableMap(details),
                        Suspects.of(Blame.Kind.WORKLOAD, pod))
                .with(
                        STEADY,
                        cause == CrashCause.OUT_OF_MEMORY || cause == CrashCause.EXITED_CLEANLY
                                ? Sharing.of(LifecycleStep.READINESS)
                                : RunningModule.BY_SURROUNDINGS,
                        new EarlyWarning("starts, but its container " + container.name() + " has been crashing"),
                        NextCommand.logOfLastRun(container));
        Instant runningSince = container.detail().runningSince();
        return pod.isReady() && Times.isKnown(runningSince) ? finding.with(new Quiet(runningSince)) : finding;
    }

    Stream<Event> backOffs() {
        return events.all().stream().filter(event -> KubeletEvents.isRestartBackOff(event.reason(), event.message()));
    }
}
