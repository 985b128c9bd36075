package io.podstall.model;

import java.util.List;

/**
 * What the leader, or an earlier run, has stored that the cluster may no longer show.
 *
 * @param incidents those that were open, and those that had ended
 * @param events those that open findings rest on
 * @param standby another replica leads, and decides which alerts are raised
 */
public record Recollection(List<PastIncident> incidents, List<Alert> alerts, List<Event> events, boolean standby) {
    public static final Recollection NONE = new Recollection(List.of(), List.of(), List.of(), false);
}
