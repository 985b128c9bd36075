package io.podstall.detect;

import io.podstall.model.Phase;
import io.podstall.model.Pod;
import io.podstall.model.Times;
import java.time.Instant;

/**
 * What watching a pod has shown and its present state does not.
 *
 * @param earliestDeadline a second delete can move the deletionTimestamp forward
 * @param failingSince when its status began to show the present start failure, for which it gives no time
 * @param finishedAt when its phase turned terminal
 * @param everSucceeded it has left the phase Succeeded
 */
public record PodHistory(Instant earliestDeadline, Instant failingSince, Instant finishedAt, boolean everSucceeded) {
    public static final PodHistory NONE = new PodHistory(Times.UNKNOWN, Times.UNKNOWN, Times.UNKNOWN, false);

    public PodHistory after(Pod before, Pod pod, Instant now) {
        Pod.Deletion deletion = before.deletion();
        Instant deadline = deletion == null
                ? earliestDeadline
                : Times.earliest(deletion.deadline(), Times.orElse(earliestDeadline, deletion.deadline()));
        Stage failing = ShownFailure.stageOf(pod);
        PodHistory next = new PodHistory(
                deadline,
                failing == null ? Times.UNKNOWN : failing == ShownFailure.stageOf(before) ? failingSince : now,
                pod.phase() == Phase.FAILED && before.phase() != Phase.FAILED ? now : finishedAt,
                everSucceeded || (before.phase() == Phase.SUCCEEDED && pod.phase() != Phase.SUCCEEDED));
        return next.equals(this) ? this : next;
    }
}
