package io.podstall.model.objects;

import java.time.Instant;
import java.util.List;

/**
 * What is kept of a pod only while it has no node.
 *
 * @param reason that of its PodScheduled condition; empty if no scheduler has written one
 * @param writtenAt when something other than its creator last wrote its status
 * @param nominatedNode where pods are being preempted for it, or from 1.35 where it is being bound; or empty
 * @param podGroup the group with which it must be scheduled, or empty
 */
public record Scheduling(
        String schedulerName,
        int priority,
        List<String> gates,
        Placement placement,
        String reason,
        String message,
        Instant writtenAt,
        String nominatedNode,
        String podGroup) {
    /** Only a pod that fits nowhere preempts. Any other nomination is for a node that has been chosen. */
    public boolean isPreempting() {
        return !nominatedNode.isEmpty() && reason.equals("Unschedulable");
    }

    public boolean isBinding() {
        return !nominatedNode.isEmpty() && !isPreempting();
    }
}
