package io.podstall.features.running;

import static java.util.Objects.requireNonNull;

import io.podstall.core.detect.KubeletEvents;
import io.podstall.core.detect.PodView;
import io.podstall.core.detect.Restarts;
import io.podstall.core.detect.Suspicion;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Finding;
import io.podstall.model.findings.LifecycleStep;
import io.podstall.model.findings.Sharing;
import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A container whose runs are long enough for the kubelet to forget each crash, and that keeps failing all the same. */
final class SlowLoop {
    /** Runs are alike if neither is more than so many times the other. */
    private static final int SPREAD = 4;

    /** So many restarts are a loop even if the pod had long been well before it began. */
    private static final int MANY_RUNS = 20;

    private SlowLoop() {}

    static boolean mayLoop(Container container, Pod pod) {
        Terminated run = container.lastRun();
        return container.detail().restarts() > 1
                && run != null
                && (!container.init() || container.detail().sidecar())
                && (container.isRunning() || container.mayRestartAfter(run))
                && run.length().compareTo(Restarts.STABLE_RUN) >= 0
                && run.length().compareTo(ContainerDetail.LONGEST_LOOP) < 0
                && !Restarts.endedWithItsNode(run, pod);
    }

    /** Empty unless more runs than {@code allowed} have failed in a row. */
    static Optional<Suspicion> inspect(Container container, PodView view, int allowed) {
        Pod pod = view.pod();
        Crash crash = Crash.of(container, view.events());
        // A program that does its work and exits 0 looks just so.
        if (!mayLoop(container, pod)
                || crash.cause() == CrashCause.EXITED_CLEANLY
                || !view.nodeReadySince().isBefore(crash.endedAt())) {
            return Optional.empty();
        }
        int failures = failuresInARow(crash, view);
        if (failures <= allowed) {
            return Optional.empty();
        }
        Evidence pace = Evidence.inferred("its runs are long, but about " + failures + " in a row have ended");
        // It serves between its crashes, so it takes no workload down.
        Finding finding = crash.finding(view).adding(List.of(pace), Map.of()).with(Sharing.of(LifecycleStep.NONE));
        Instant until =
                container.isRunning() ? crash.endedAt().plus(crash.length().multipliedBy(2)) : Times.NEVER;
        return Optional.of(new Suspicion(finding, finding.since(), until));
    }

    private static int failuresInARow(Crash crash, PodView view) {
        Container container = crash.container();
        int down = container.isRunning() ? 0 : 1;
        int all = container.detail().restarts() + down;
        Restarts.Streak watched = view.history().restartsOf(container).slow();
        // The watch takes a run that a probe ended with code 0 for a clean one.
        boolean watchKnows = watched.whole() && requireNonNull(crash.run()).exitCode() != 0;
        if (watchKnows) {
            return watched.runs() + down;
        }
        return earlierRunsWereAlike(crash, view.pod(), all - 1)
                ? all
                : Math.max(watched.runs() + down, killsAtThisPace(crash));
    }

    /** The status shows one run. The others were like it if they filled the pod's life, unlike a few quick crashes or reboots. */
    private static boolean earlierRunsWereAlike(Crash crash, Pod pod, int earlierRuns) {
        Instant began = Times.orElse(pod.status().takenUpAt(), pod.createdAt());
        Duration average =
                Duration.between(began, requireNonNull(crash.run()).startedAt()).dividedBy(earlierRuns);
        return average.compareTo(Restarts.STABLE_RUN.dividedBy(2)) >= 0
                && average.multipliedBy(SPREAD).compareTo(crash.length()) >= 0
                && (earlierRuns >= MANY_RUNS || average.compareTo(crash.length().multipliedBy(SPREAD)) <= 0)
                && average.compareTo(ContainerDetail.LONGEST_LOOP) < 0;
    }

    /** A probe's kills are counted in one Event, which also says when they began. */
    private static int killsAtThisPace(Crash crash) {
        return crash.kill()
                .filter(kill -> kill.count() > 1 && KubeletEvents.isKill(kill.reason(), kill.message()))
                .filter(kill -> Duration.between(kill.firstSeen(), kill.lastSeen())
                                .dividedBy(kill.count() - 1L)
                                .compareTo(crash.length().multipliedBy(SPREAD))
                        <= 0)
                .filter(kill ->
                        !kill.lastSeen().isBefore(requireNonNull(crash.run()).startedAt()))
                .map(Event::count)
                .orElse(0);
    }
}
