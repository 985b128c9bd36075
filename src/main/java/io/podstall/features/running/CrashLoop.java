package io.podstall.features.running;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Restarts;
import io.podstall.core.detect.ShownFailure;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.MayNeedOthers;
import io.podstall.model.findings.WaitDeadline;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A container that fails again after it has been restarted several times in a row. */
record CrashLoop(int restarts) implements Detector {
    /** A Job's default backoffLimit: so many retries are the Job's own business. */
    private static final int JOB_RETRIES = 6;

    private static final Duration LONGEST_CALM = Duration.ofHours(2);

    /** Crashes this early in a pod's life are mostly a wait for something that was deployed with it. */
    private static final Duration START = Duration.ofMinutes(15);

    private static final Duration CALM_AFTER_START = Duration.ofMinutes(2);
    private static final int FAR_LONGER = 5;

    static boolean mayLoop(Pod pod) {
        if (pod.deletion() == null && !pod.phase().isTerminal()) {
            for (Container container : pod.containers()) {
                if (hasCrashed(container, pod) || SlowLoop.mayLoop(container, pod)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Its last run ended early, and it runs again or is about to. */
    private static boolean hasCrashed(Container container, Pod pod) {
        Terminated run = container.lastRun();
        if (run == null) {
            return isBackingOff(container);
        }
        // An init container runs again in every new sandbox.
        boolean initDone =
                container.init() && !container.detail().sidecar() && (run.exitCode() == 0 || run.isRestartOfAll());
        boolean goesOn = !(container.state() instanceof Terminated)
                || (container.detail().restarts() > 0 && container.mayRestartAfter(run));
        boolean endedEarly = (run.ran() || run.isRestartOfAll()) && !initDone && !Restarts.wasStable(run, pod);
        return goesOn && ShownFailure.of(container) == null && (isBackingOff(container) || endedEarly);
    }

    private static boolean isBackingOff(Container container) {
        return container.state() instanceof Waiting waiting
                && (waiting.reason().equals(KubeletEvents.CRASH_LOOP)
                        || waiting.reason().equals(KubeletEvents.HOOK_ERROR));
    }

    @Override
    public Optional<Suspicion> inspect(PodView view) {
        if (!mayLoop(view.pod())) {
            return Optional.empty();
        }
        Stream<Suspicion> slow = view.pod().containers().stream()
                .flatMap(container -> SlowLoop.inspect(container, view, allowed(view.pod())).stream());
        return Stream.concat(quickLoop(view).stream(), slow)
                .max(Comparator.comparing((Suspicion one) -> !one.due().equals(Times.NEVER))
                        .thenComparing(Suspicion::until))
                .map(suspicion -> LostNode.hold(view, suspicion));
    }

    private Optional<Suspicion> quickLoop(PodView view) {
        Pod pod = view.pod();
        List<Crash> crashes = pod.containers().stream()
                .filter(container -> hasCrashed(container, pod))
                .map(container -> Crash.of(container, view.events()))
                .toList();
        if (crashes.isEmpty()) {
            return Optional.empty();
        }
        Instant latest = crashes.stream().map(Crash::endedAt).reduce(Times.UNKNOWN, Times::latest);
        // The choice must not depend on which container happens to be up, or the cause would alternate.
        List<Crash> recent = crashes.stream()
                .filter(crash -> stableAt(crash, pod).isAfter(latest))
                .sorted(Comparator.comparing((Crash crash) -> !isLooping(crash, view))
                        .thenComparing(crash -> crash.cause() == CrashCause.EXITED_CLEANLY))
                .toList();
        Crash crash = recent.get(0);
        boolean looping = isLooping(crash, view);
        Instant until = recent.stream()
                .filter(other -> isLooping(other, view) == looping)
                .map(other -> stableAt(other, pod))
                .reduce(Times.UNKNOWN, Times::latest);
        Finding finding = withOutlook(crash.finding(view), crash, pod);
        return Optional.of(new Suspicion(finding, looping ? finding.since() : dueWithoutRestarts(crash), until));
    }

    /** One that runs again may stay up, unless its probe is at fault. A Job says itself when it gives up. */
    private static Finding withOutlook(Finding finding, Crash crash, Pod pod) {
        boolean isProbesFault = crash.cause() == CrashCause.LIVENESS_PROBE_FAILED
                && finding.subcause().isPresent();
        if ((crash.container().isRunning() && !isProbesFault) || pod.workload().isJob()) {
            return finding;
        }
        Terminated run = crash.run();
        return run != null && ProgramError.canExplain(finding)
                ? finding.with(WaitDeadline.NONE, new MayNeedOthers(run.startedAt()))
                : finding.with(WaitDeadline.NONE);
    }

    /** Some runtimes never get to restart a container whose hook has failed. */
    private static Instant dueWithoutRestarts(Crash crash) {
        return crash.hookError().isPresent() && Times.isKnown(crash.endedAt())
                ? crash.endedAt().plus(Restarts.STABLE_RUN)
                : Times.NEVER;
    }

    /** When its present run will have shown that the loop is over. */
    private static Instant stableAt(Crash crash, Pod pod) {
        Instant runningSince = crash.container().detail().runningSince();
        if (!Times.isKnown(runningSince)) {
            return Times.NEVER;
        }
        Instant since = Times.latest(runningSince, crash.endedAt());
        // A loop of long runs is over only once one has clearly outlasted the last.
        boolean slow = crash.length().compareTo(Restarts.STABLE_RUN) >= 0 || crash.cause() == CrashCause.OUT_OF_MEMORY;
        Instant stable = since.plus(Durations.clamp(
                slow ? crash.length().multipliedBy(2) : Duration.ZERO, Restarts.STABLE_RUN, LONGEST_CALM));
        if (!pod.isReady() || !crashedAtStart(crash, pod)) {
            return stable;
        }
        Duration calm = Durations.clamp(crash.length().multipliedBy(FAR_LONGER), CALM_AFTER_START, LONGEST_CALM);
        return Times.earliest(
                stable, Times.latest(since, pod.status().readinessChangedAt()).plus(calm));
    }

    private static boolean crashedAtStart(Crash crash, Pod pod) {
        Terminated run = crash.run();
        return run != null
                && Times.isKnown(run.startedAt())
                && run.finishedAt().isBefore(pod.status().takenUpAt().plus(START));
    }

    private int allowed(Pod pod) {
        return pod.workload().isJob() ? Math.max(restarts, JOB_RETRIES) : restarts;
    }

    private boolean isLooping(Crash crash, PodView view) {
        return failuresInARow(crash, view) > allowed(view.pod());
    }

    /** At least. The restart count alone will not do, since it includes every reboot in a long life. */
    private static int failuresInARow(Crash crash, PodView view) {
        Container container = crash.container();
        int down = container.isRunning() ? 0 : 1;
        int all = container.detail().restarts() + down;
        Restarts.Streak watched = view.history().restartsOf(container).quick();
        Instant began = view.pod().status().takenUpAt();
        Instant ended =
                crash.run() != null && crash.run().isRestartOfAll() ? view.pod().latestTime() : crash.endedAt();
        Duration oneRound = Durations.clamp(crash.length(), Restarts.STABLE_RUN, LONGEST_CALM)
                .plus(RestartDelay.LONGEST);
        boolean dense = !Times.isKnown(began)
                || !Times.isKnown(ended)
                || Duration.between(began, ended).compareTo(oneRound.multipliedBy(all)) < 0;
        return dense && !watched.whole()
                ? all
                : Math.min(all, Math.max(watched.runs() + down, RestartDelay.failuresBehind(crash, view)));
    }
}
