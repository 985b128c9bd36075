package io.podstall.core.detect;

import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState.Terminated;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * The restarts of one container that were watched.
 *
 * @param quick the runs that ended early
 * @param slow the runs that were stable, and then failed all the same
 * @param lastAt when the last restart was seen
 */
public record Restarts(Streak quick, Streak slow, Instant lastAt) {
    public static final Restarts UNKNOWN = new Restarts(Streak.UNKNOWN, Streak.UNKNOWN, Times.UNKNOWN);

    /** The kubelet forgets a container's crashes once it has run this long. */
    public static final Duration STABLE_RUN = Duration.ofMinutes(10);

    /**
     * Runs in a row.
     *
     * @param whole the run before them, which was of another sort, was seen too
     */
    public record Streak(int runs, boolean whole) {
        static final Streak UNKNOWN = new Streak(0, false);
        static final Streak ENDED = new Streak(0, true);

        Streak plus(int more) {
            return new Streak(runs + more, whole);
        }
    }

    /** So many more restarts were seen, the last of them after this run. */
    Restarts after(int more, Terminated run, Pod pod, Instant now) {
        if (run.isRestartOfAll()) {
            boolean wasCalm = Times.isKnown(lastAt) && Times.hasElapsed(STABLE_RUN, lastAt, now);
            return new Restarts(wasCalm ? Streak.ENDED : quick.plus(more), slow, now);
        }
        if (!wasStable(run, pod)) {
            return new Restarts(quick.plus(more), slow, now);
        }
        boolean failed = run.exitCode() != 0
                && !endedWithItsNode(run, pod)
                && run.length().compareTo(ContainerDetail.LONGEST_LOOP) < 0;
        return new Restarts(Streak.ENDED, failed ? slow.plus(1) : Streak.ENDED, now);
    }

    /** It lasted, and the pod was Ready at some time in it. False too if the times are not known. */
    public static boolean wasStable(Terminated run, Pod pod) {
        Instant unreadySince = pod.status().conditions().ready() == Truth.FALSE
                ? Times.orElse(pod.status().readinessChangedAt(), Times.NEVER)
                : Times.NEVER;
        // A program that leaks memory lives longer, and is in a loop all the same.
        Duration enough = run.isOutOfMemory() ? ContainerDetail.LONG_RUN : STABLE_RUN;
        return unreadySince.isAfter(run.startedAt()) && run.length().compareTo(enough) >= 0;
    }

    /** A node that reboots takes the pod's sandbox with it, however the container is said to have ended. */
    public static boolean endedWithItsNode(Terminated run, Pod pod) {
        return run.isReboot() || !pod.status().sandboxChangedAt().isBefore(run.finishedAt());
    }
}
