package io.podstall.features.scheduling;

import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.objects.Workload;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What else in the cluster bears on a pod that has no node. By default, nothing is known. */
interface Surroundings {
    /** The latest word on each of its claims that has no volume. */
    default List<Event> claimEvents(Pod pod) {
        return List.of();
    }

    /** When the last of the node's deleted pods should be gone. */
    default Instant vacatedAt(String node) {
        return Times.UNKNOWN;
    }

    /** Until when a pod of the same revision had a node. {@link Times#NEVER} if one still has. */
    default Instant siblingsRanUntil(Workload workload) {
        return Times.UNKNOWN;
    }

    default Truth anyNodeHas(Map<String, String> labels) {
        return Truth.UNKNOWN;
    }
}
