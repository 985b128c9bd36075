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
        Pod.Deletion deletion = before.deletion();
        Instant deadline = deletion == null
                ? earliestDeadline
                : Times.earliest(deletion.deadline(), Times.orElse(earliestDeadline, deletion.deadline()));
        StartStage failing = ShownFailure.stageOf(pod);
        Scheduling was = before.status().conditions().scheduling();
        Scheduling is = pod.status().conditions().scheduling();
        PodHistory next = new PodHistory(
                deadline,
                failing == null ? Times.UNKNOWN : failing == ShownFailure.stageOf(before) ? failingSince : now,
                pod.phase() == Phase.FAILED && before.phase() != Phase.FAILED ? now : finishedAt,
                everSucceeded || (before.phase() == Phase.SUCCEEDED && pod.phase() != Phase.SUCCEEDED),
                was == null || is == null ? Times.UNKNOWN : isHeld(was) && !isHeld(is) ? now : releasedAt,
                was == null || is == null ? Times.UNKNOWN : Times.orElse(firstTriedAt, was.writtenAt()),
                hasNoGrace(pod) && !hasNoGrace(before) ? now : graceEndedAt,
                crashes(before, pod));
        return next.equals(this) ? this : next.equals(NONE) ? NONE : next;
    }

    private static boolean hasNoGrace(Pod pod) {
        return pod.deletion() != null && pod.deletion().graceSeconds() == 0;
    }

    private static boolean isHeld(Scheduling scheduling) {
        return !scheduling.gates().isEmpty() || !scheduling.nominatedNode().isEmpty();
    }

    /** It lasted, and the pod was Ready at some time in it. False too if the times are not known. */
    public static boolean wasStable(ContainerState.Terminated run, Pod pod) {
        // A program that leaks memory lives longer, and is in a loop all the same.
        Instant unreadySince = pod.status().conditions().ready() == Truth.FALSE
                ? Times.orElse(pod.status().readinessChangedAt(), Times.NEVER)
                : Times.NEVER;
        return Times.isKnown(run.startedAt())
                && unreadySince.isAfter(run.startedAt())
                && !run.finishedAt()
                        .isBefore(run.startedAt()
                                .plus(run.reason().equals("OOMKilled") ? ContainerDetail.LONG_RUN : STABLE_RUN));
    }

    private Map<String, Streak> crashes(Pod before, Pod pod) {
        Map<String, Streak> streaks = crashes;
        for (int i = 0;
                i < Math.min(before.containers().size(), pod.containers().size());
                i++) {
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
