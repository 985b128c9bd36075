package io.podstall.features.scheduling;

import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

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

    default NodeFit fitOf(Placement placement) {
        return NodeFit.of(placement, List.of(), false);
    }

    default Room roomFor(Placement placement) {
        return Room.UNKNOWN;
    }

    /** For the first of its claims for which anything shows that. */
    default Optional<Subcause> whyUnbound(Pod pod) {
        return Optional.empty();
    }
}
