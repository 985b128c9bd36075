package io.podstall.features.scheduling;

import io.podstall.model.findings.Subcause;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Placement;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What else in the cluster bears on a pod that has no node. The defaults are for what a pasted text cannot show. */
interface Surroundings {
    /** The latest word on each of its claims that has no volume. */
    List<Event> claimEvents(Pod pod);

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

    NodeFit fitOf(Placement placement);

    Room roomFor(Placement placement);

    /** For the first of its claims for which anything shows that. */
    Optional<Subcause> whyUnbound(Pod pod);
}
