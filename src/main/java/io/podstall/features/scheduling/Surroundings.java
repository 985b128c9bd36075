package io.podstall.features.scheduling;

import io.podstall.model.findings.Evidence;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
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
    default Instant siblingsRanUntil(Pod pod) {
        return Times.UNKNOWN;
    }

    /** Karpenter limits its Events for the whole cluster, so most pods of a burst get none. */
    default boolean siblingIsPromisedANode(Pod pod) {
        return false;
    }

    /** Empty if any is. */
    default List<Evidence> whyNoNodeIsReady() {
        return List.of();
    }

    default Truth anyNodeHas(Map<String, String> labels) {
        return Truth.UNKNOWN;
    }
}
