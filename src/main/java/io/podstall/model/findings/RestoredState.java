package io.podstall.model.findings;

import io.podstall.model.objects.Event;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.List;

/**
 * What the leader, or an earlier run, has stored that the cluster may no longer show.
 *
 * @param incidents those that were open, and those that had ended
 * @param events those that open findings rest on
 * @param seenAt about when the open ones were last seen, if that is known
 * @param standby another replica leads, and decides which alerts are raised
 */
public record RestoredState(
        List<PastIncident> incidents, List<Alert> alerts, List<Event> events, Instant seenAt, boolean standby) {
    public static final RestoredState NONE = new RestoredState(List.of(), List.of(), List.of(), Times.UNKNOWN, false);
}
