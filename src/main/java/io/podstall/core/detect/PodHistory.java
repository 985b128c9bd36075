package io.podstall.core.detect;

import io.podstall.model.objects.Container;
import io.podstall.model.objects.ContainerState.Waiting;
import io.podstall.model.objects.Phase;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Scheduling;
import io.podstall.model.util.Times;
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
 * @param releasedAt when it lost its last scheduling gate, or the node on which it was preempting
 * @param firstTriedAt when a scheduler was first known to have tried it
 * @param graceEndedAt when its grace period was seen to drop to 0
 * @param pullFailedAt when its status last showed a new pull to have failed
 * @param restarts by container
 */
public record PodHistory(
        Instant earliestDeadline,
        Instant failingSince,
        Instant finishedAt,
        boolean everSucceeded,
        Instant releasedAt,
        Instant firstTriedAt,
        Instant graceEndedAt,
        Instant pullFailedAt,
        Map<String, Restarts> restarts) {
    public static final PodHistory NONE = new PodHistory(
            Times.UNKNOWN,
            Times.UNKNOWN,
            Times.UNKNOWN,
            false,
            Times.UNKNOWN,
            Times.UNKNOWN,
            Times.UNKNOWN,
            Times.UNKNOWN,
            Map.of());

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
                showsFailedPull(pod) && !showsFailedPull(before) ? now : pullFailedAt,
                restarts(before, pod, now));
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
        return !scheduling.gates().isEmpty() || scheduling.isPreempting();
    }

    /** Between its tries, the kubelet says ImagePullBackOff. */
    private static boolean showsFailedPull(Pod pod) {
        for (Container container : pod.containers()) {
            if (container.state() instanceof Waiting waiting && waiting.reason().equals("ErrImagePull")) {
                return true;
            }
        }
        return false;
    }

    public Restarts restartsOf(Container container) {
        return restarts.getOrDefault(container.name(), Restarts.UNKNOWN);
    }

    private Map<String, Restarts> restarts(Pod before, Pod pod, Instant now) {
        Map<String, Restarts> all = restarts;
        int containers = Math.min(before.containers().size(), pod.containers().size());
        for (int i = 0; i < containers; i++) {
            Container container = pod.containers().get(i);
            int more = container.detail().restarts()
                    - before.containers().get(i).detail().restarts();
            if (more > 0 && container.previous() != null) {
                all = new HashMap<>(all);
                all.put(container.name(), restartsOf(container).after(more, container.previous(), pod, now));
            }
        }
        return all;
    }
}
