package io.podstall.core.detect;

import io.podstall.model.findings.NodeReport;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeState;
import io.podstall.model.objects.Pod;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a detector may know of one pod.
 *
 * @param nodesListed every node is known, so a node that is absent is gone
 * @param report that of its node's agent
 */
public record PodView(
        Pod pod,
        PodEvents events,
        PodHistory history,
        @Nullable Node node,
        boolean nodesListed,
        @Nullable NodeReport report) {
    public boolean nodeIsGone() {
        return nodesListed && pod.node() != null && node == null;
    }

    public boolean hasAgentAt(Instant now) {
        return report != null && now.isBefore(report.staleAt());
    }

    public Truth nodeReady() {
        return node == null ? Truth.UNREPORTED : node.ready();
    }

    public NodeState nodeState() {
        return NodeState.of(node, nodeIsGone());
    }

    /** When a node that is Ready became so. */
    public Instant nodeReadySince() {
        return node != null && node.ready() == Truth.TRUE ? node.readyChangedAt() : Times.UNKNOWN;
    }
}
