package io.podstall.model;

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
public record Recollection(
        List<PastIncident> incidents, List<Alert> alerts, List<Event> events, Instant seenAt, boolean standby) {
    public static final Recollection NONE = new Recollection(List.of(), List.of(), List.of(), Times.UNKNOWN, false);
}
