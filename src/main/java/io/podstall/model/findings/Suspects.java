package io.podstall.model.findings;

import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Workload;
import org.jspecify.annotations.Nullable;

/**
 * What, besides its node, a finding could be blamed on.
 *
 * @param usual the blame when peers say nothing; NODE marks a node-level cause
 * @param peersTell whether healthy peers on other nodes would point to this node
 */
public record Suspects(
        Blame.Kind usual,
        boolean peersTell,
        @Nullable Workload workload,
        @Nullable String image) {
    /** For a fault that lies with the node and concerns no workload. */
    public static final Suspects NODE = new Suspects(Blame.Kind.NODE, false, null, null);

    public static Suspects of(Blame.Kind usual, Pod pod) {
        return new Suspects(usual, false, pod.workload(), null);
    }
}
