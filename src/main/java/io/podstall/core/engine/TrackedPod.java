package io.podstall.core.engine;

import io.podstall.core.detect.PodEvents;
import io.podstall.core.detect.PodHistory;
import io.podstall.model.objects.Pod;

/** A pod's slot in the cluster state. Compared by identity. */
final class TrackedPod {
    Pod pod;
    PodHistory history = PodHistory.NONE;

    /** Kept here only while a detector may need them. */
    PodEvents events = PodEvents.NONE;

    TrackedPod(Pod pod) {
        this.pod = pod;
    }
}
