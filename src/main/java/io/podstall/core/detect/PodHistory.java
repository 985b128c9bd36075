package io.podstall.core.detect;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerDetail;
import io.podstall.model.objects.ContainerState;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Scheduling;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What watching a pod has shown and its present state does not.
 *
 * @param earliestDeadline a second delete can move the deletionTimestamp forward
 * @param failingSince when its status began to show the present start failure, for which it gives no time
 * @param finishedAt when its phase turned terminal
 * @param everSucceeded it has left the phase Succeeded
 * @param releasedAt when it lost its last scheduling gate, or the node that it was nominated for
 * @param firstTriedAt when a scheduler was first known to have tried it
 * @param graceEndedAt when its grace period was seen to drop to 0
 * @param crashes by container
 */
public record PodHistory(
        Instant earliestDeadline,
        Instant failingSince,
        Instant finishedAt,
        boolean everSucceeded,
        Instant releasedAt,
        Instant firstTriedAt,
        Instant graceEndedAt,
        Map<String, Streak> crashes) {
    /** The kubelet forgets a container's crashes once it has run this long. */
    public static final Duration STABLE_RUN = Duration.ofMinutes(10);

    public static final PodHistory NONE = new PodHistory(
            Times.UNKNOWN, Times.UNKNOWN, Times.UNKNOWN, false, Times.UNKNOWN, Times.UNKNOWN, Times.UNKNOWN, Map.of());

    /**
     * The runs in a row that were seen to end early.
     *
     * @param whole the stable run before them was seen too
     */
    public record Streak(int runs, boolean whole) {
        public static final Streak UNKNOWN = new Streak(0, false);
    }

    public PodHistory after(Pod before, Pod pod, Instant now) {
        boolean justFailed = pod.phase() == Phase.FAILED && before.phase() != Phase.FAILED;
        boolean leftSucceeded = before.phase() == Phase.SUCCEEDED && pod.phase() != Phase.SUCCEEDED;
        boolean graceJustEnded = hasNoGrace(pod) && !hasNoGrace(before);
        Scheduling was = before.status().conditions().scheduling();
        Scheduling is = pod.status().conditions().scheduling();
        PodHistory next = new PodHistory(
                earliestDeadline(before),
                failingSince(before, pod, now),
                justFailed ? now : finishedAt,
                everSucceeded || leftSucceeded,
                releasedAt(was, is, now),
                firstTriedAt(was, is),
                graceJustEnded ? now : graceEndedAt,
                crashes(before, pod));
        // Most pods have no history, and share one instance to save memory.
        if (next.equals(NONE)) {
            return NONE;
        }
        return next.equals(this) ? this : next;
    }

    private Instant earliestDeadline(Pod before) {
        Pod.Deletion deletion = before.deletion();
        if (deletion == null) {
            return earliestDeadline;
        }
        return Times.earliest(deletion.deadline(), Times.orElse(earliestDeadline, Times.NEVER));
    }

    private Instant failingSince(Pod before, Pod after, Instant now) {
        StartStage failing = ShownFailure.stageOf(after);
        if (failing == null) {
            return Times.UNKNOWN;
        }
        return failing == ShownFailure.stageOf(before) ? failingSince : now;
    }

    private Instant releasedAt(@Nullable Scheduling before, @Nullable Scheduling after, Instant now) {
        if (before == null || after == null) {
            return Times.UNKNOWN;
        }
        return isHeld(before) && !isHeld(after) ? now : releasedAt;
    }

    private Instant firstTriedAt(@Nullable Scheduling before, @Nullable Scheduling after) {
        if (before == null || after == null) {
            return Times.UNKNOWN;
        }
        return Times.orElse(firstTriedAt, before.writtenAt());
    }

    private static boolean hasNoGrace(Pod pod) {
        return pod.deletion() != null && pod.deletion().graceSeconds() == 0;
    }

    private static boolean isHeld(Scheduling scheduling) {
        return !scheduling.gates().isEmpty() || !scheduling.nominatedNode().isEmpty();
    }

    /** It lasted, and the pod was Ready at some time in it. False too if the times are not known. */
    public static boolean wasStable(ContainerState.Terminated run, Pod pod) {
        Instant unreadySince = pod.status().conditions().ready() == Truth.FALSE
                ? Times.orElse(pod.status().readinessChangedAt(), Times.NEVER)
                : Times.NEVER;
        // A program that leaks memory lives longer, and is in a loop all the same.
        Duration enough = run.reason().equals("OOMKilled") ? ContainerDetail.LONG_RUN : STABLE_RUN;
        return Times.isKnown(run.startedAt())
                && unreadySince.isAfter(run.startedAt())
                && !run.finishedAt().isBefore(run.startedAt().plus(enough));
    }

    private Map<String, Streak> crashes(Pod before, Pod pod) {
        Map<String, Streak> streaks = crashes;
        int containers = Math.min(before.containers().size(), pod.containers().size());

        for (int i = 0; i < containers; i++) {
            Container container = pod.containers().get(i);
            int restarts = container.detail().restarts()
                    - before.containers().get(i).detail().restarts();
            if (restarts > 0 && container.previous() != null) {
                Streak was = streaks.getOrDefault(container.name(), Streak.UNKNOWN);
                streaks = new HashMap<>(streaks);
                streaks.put(
                        container.name(),
                        wasStable(container.previous(), pod)
                                ? new Streak(0, true)
                                : new Streak(was.runs() + restarts, was.whole()));
            }
        }
        return streaks;
    }
}
