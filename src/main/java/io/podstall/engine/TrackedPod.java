package io.podstall.engine;

import io.podstall.detect.PodEvents;
import io.podstall.detect.PodHistory;
import io.podstall.model.Pod;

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
