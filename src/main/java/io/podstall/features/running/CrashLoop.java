package io.podstall.features.running;

import io.podstall.core.detect.Detector;
import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodHistory;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.ShownFailure;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.EarlyWarning;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.NextCommand;
import io.podstall.model.findings.Quiet;
import io.podstall.model.findings.Sharing;
import io.podstall.model.findings.StaysOpen;
import io.podstall.model.findings.Suspects;
import io.podstall.model.findings.WaitDeadline;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Durations;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** A container that fails again after it has been restarted several times in a row. */
record CrashLoop(int restarts) implements Detector {
    /** A Job's default backoffLimit: so many retries are the Job's own business. */
    private static final int JOB_RETRIES = 6;

    /** The kubelet restarts at once, then after this long, and then doubles the delay. */
    private static final Duration FIRST_BACKOFF = Duration.ofSeconds(10);

    private static final Duration MAX_BACKOFF = Duration.ofMinutes(5);
    private static final Duration RESTART = Duration.ofSeconds(30);
    private static final Duration LONGEST_CALM = Duration.ofHours(2);
    private static final Pattern BACKOFF = Pattern.compile("(?i)back-off (\\w{1,12}) restarting");

    /** A program at its memory limit is killed in one run and fails by itself in the next. */
    private static final StaysOpen STEADY = new StaysOpen(PodHistory.STABLE_RUN, Duration.ZERO);

    static boolean mayLoop(Pod pod) {
        if (pod.deletion() == null && !pod.phase().isTerminal()) {
            for (Container container : pod.containers()) {
                if (hasCrashed(container, pod)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Its last run ended early, and it runs again or is about to. */
    private static boolean hasCrashed(Container container, Pod pod) {
        Terminated run = container.state() instanceof Terminated ended ? ended : container.previous();
        if (run == null) {
            return isBackingOff(container);
        }
        // An init container runs again in every new sandbox.
        boolean initDone = container.init() && !container.detail().sidecar() && run.exitCode() == 0;
        boolean goesOn = !(container.state() instanceof Terminated)
                || (container.detail().restarts() > 0 && container.mayRestartAfter(run));
        return goesOn
                && ShownFailure.of(container) == null
                && (isBackingOff(container) || (run.ran() && !initDone && !PodHistory.wasStable(run, pod)));
    }

    private static boolean isBackingOff(Container container) {
        return container.state() instanceof Waiting waiting && waiting.reason().equals(KubeletEvents.CRASH_LOOP);
    }

    @Override
    public Optional<Suspicion> inspect(PodView view) {
        Pod pod = view.pod();
        if (!mayLoop(pod)) {
            return Optional.empty();
        }
        List<Crash> crashes = pod.containers().stream()
                .filter(container -> hasCrashed(container, pod))
                .map(container -> Crash.of(container, view.events()))
                .toList();
        Instant latest = crashes.stream().map(Crash::endedAt).reduce(Times.UNKNOWN, Times::latest);
        // The choice must not depend on which container happens to be up, or the cause would alternate.
        List<Crash> recent = crashes.stream()
                .filter(crash -> stableAt(crash).isAfter(latest))
                .sorted(Comparator.comparing((Crash crash) -> !isLooping(crash, view))
                        .thenComparing(crash -> crash.cause() == CrashCause.EXITED_CLEANLY))
                .toList();
        Crash crash = recent.get(0);
        boolean looping = isLooping(crash, view);
        Instant until = recent.stream()
                .filter(other -> isLooping(other, view) == looping)
                .map(CrashLoop::stableAt)
                .reduce(Times.UNKNOWN, Times::latest);
        // One that runs again may stay up, and a Job says itself when it gives up.
        Finding finding = crash.container().isRunning() || pod.workload().isJob()
                ? finding(pod, crash)
                : finding(pod, crash).with(WaitDeadline.NONE);
        Instant runningSince = crash.container().detail().runningSince();
        Finding dated = pod.isReady() && Times.isKnown(runningSince) ? finding.with(new Quiet(runningSince)) : finding;
        return Optional.of(LostNode.hold(view, new Suspicion(dated, looping ? finding.since() : Times.NEVER, until)));
    }

    /** A loop of long runs is over only once one has clearly outlasted the last. */
    private static Instant stableAt(Crash crash) {
        Instant since = crash.container().detail().runningSince();
        boolean slow =
                crash.length().compareTo(PodHistory.STABLE_RUN) >= 0 || crash.cause() == CrashCause.OUT_OF_MEMORY;
        Duration calm = Durations.clamp(
                slow ? crash.length().multipliedBy(2) : Duration.ZERO, PodHistory.STABLE_RUN, LONGEST_CALM);
        return Times.isKnown(since) ? Times.latest(since, crash.endedAt()).plus(calm) : Times.NEVER;
    }

    private boolean isLooping(Crash crash, PodView view) {
        return failuresInARow(crash, view)
                > (view.pod().workload().isJob() ? Math.max(restarts, JOB_RETRIES) : restarts);
    }

    /** At least. The restart count alone will not do, since it includes every reboot in a long life. */
    private static int failuresInARow(Crash crash, PodView view) {
        Container container = crash.container();
        int down = container.isRunning() ? 0 : 1;
        int all = container.detail().restarts() + down;
        PodHistory.Streak watched = view.history().crashes().getOrDefault(container.name(), PodHistory.Streak.UNKNOWN);
        Instant began = view.pod().status().takenUpAt();
        Duration oneRound = Durations.clamp(crash.length(), PodHistory.STABLE_RUN, LONGEST_CALM)
                .plus(MAX_BACKOFF);
        boolean dense = !Times.isKnown(began)
                || !Times.isKnown(crash.endedAt())
                || Duration.between(began, crash.endedAt()).compareTo(oneRound.multipliedBy(all)) < 0;
        return dense && !watched.whole()
                ? all
                : Math.min(all, Math.max(watched.runs() + down, failuresBehind(backoff(crash, view))));
    }

    private static Duration backoff(Crash crash, PodView view) {
        Container container = crash.container();
        if (container.state() instanceof Waiting waiting) {
            return BACKOFF.matcher(waiting.message())
                    .results()
                    .findFirst()
                    .flatMap(found -> Durations.parse(found.group(1)))
                    .orElse(Duration.ZERO);
        }
        Terminated previous = container.previous();
        if (previous == null || !Times.isKnown(previous.finishedAt())) {
            return Duration.ZERO;
        }
        Duration pause = Duration.between(
                previous.finishedAt(),
                container.state() instanceof Terminated ended
                        ? ended.startedAt()
                        : container.detail().runningSince());
        // After a reboot, the pause is the time that the node was down.
        boolean rebooted = previous.reason().equals("Unknown")
                || pause.compareTo(MAX_BACKOFF.plus(RESTART)) > 0
                || Times.latest(view.nodeReadySince(), view.pod().status().sandboxChangedAt())
                        .isAfter(previous.finishedAt());
        return rebooted ? Duration.ZERO : pause;
    }

    /** At the longest delay, any number may lie behind it. */
    private static int failuresBehind(Duration backoff) {
        if (backoff.compareTo(MAX_BACKOFF) >= 0) {
            return Integer.MAX_VALUE;
        }
        int failures = 1;
        for (Duration delay = FIRST_BACKOFF; delay.compareTo(backoff) <= 0; delay = delay.multipliedBy(2)) {
            failures++;
        }
        return failures;
    }

    private static Finding finding(Pod pod, Crash crash) {
        CrashCause cause = crash.cause();
        Container container = crash.container();
        Map<String, String> details = new TreeMap<>();
        details.put("container", container.name());
        details.put("restarts", Integer.toString(container.detail().restarts()));
        if (crash.run() != null) {
            details.put("exitCode", Integer.toString(crash.run().exitCode()));
        }
        Instant firstBackOff = crash.events().all().stream()
                .filter(event -> KubeletEvents.isRestartBackOff(event.reason(), event.message()))
                .map(Event::firstSeen)
                .reduce(Times.NEVER, Times::earliest);
        Instant since = Times.earliest(firstBackOff, Times.orElse(crash.endedAt(), pod.latestTime()));
        return Finding.of(
                        RunningModule.CRASH_LOOP,
                        cause,
                        pod.subject(),
                        pod.node(),
                        since,
                        crash.evidence(),
                        Collections.unmodifiableMap(details),
                        Suspects.of(Blame.Kind.WORKLOAD, pod))
                .with(
                        STEADY,
                        cause == CrashCause.OUT_OF_MEMORY || cause == CrashCause.EXITED_CLEANLY
                                ? Sharing.of(LifecycleStep.READINESS)
                                : RunningModule.BY_SURROUNDINGS,
                        new EarlyWarning("starts, but its container " + container.name() + " has been crashing"),
                        new NextCommand("{kubectl} logs {pod} -c {argument} --previous", container.name()));
    }
}
