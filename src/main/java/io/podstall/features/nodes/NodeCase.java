package io.podstall.features.nodes;

import io.podstall.core.repair.Mode;
import io.podstall.core.repair.RepairSettings;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Node;
import io.podstall.model.objects.NodeMarks;
import io.podstall.model.objects.Truth;
import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a node that fails, or that podstall has put something on.
 *
 * @param fault null unless its pods show one now
 * @param unfitSince since when it has started nothing, whichever pods showed that; {@link Times#NEVER} if it is not unfit
 * @param startedAt when a pod last started on it
 * @param inOutage its group, or the whole cluster, fails in the same way
 */
record NodeCase(Node node, @Nullable NodeFault fault, Instant unfitSince, Instant startedAt, boolean inOutage) {
    NodeCase withUnfitSince(Instant time) {
        return new NodeCase(node, fault, time, startedAt, inOutage);
    }

    /** Why the node is not what it was found to be at that time, if it is not. */
    Optional<String> whyClearedSince(Instant time) {
        if (inOutage) {
            return Optional.of("many nodes have the fault, so it is not this one's");
        }
        if (startedAt.isAfter(time)) {
            return Optional.of("a pod has started on the node");
        }
        // A repairer that has rebooted the node keeps pods off it until the condition has gone.
        if (node.ready() == Truth.TRUE && node.readyChangedAt().isAfter(time)) {
            return Optional.of("the node has been restarted, or has become Ready again");
        }
        return Optional.empty();
    }

    /** Why nothing that this repair has left may stay, if that is so. */
    Optional<String> whyUnwanted(RepairType type, RepairSettings settings) {
        if (settings.in("").mode(type) != Mode.ENFORCE) {
            return Optional.of(type + " is not enforced");
        }
        return node.optedOut() ? Optional.of("the node has opted out") : Optional.empty();
    }

    /** It stays so while its failing pods leave one by one. */
    boolean isUnfit() {
        NodeMarks.UnfitTaint taint = node.marks().taint();
        return node.ready() == Truth.TRUE
                && (!unfitSince.equals(Times.NEVER)
                        || (taint != null && whyClearedSince(taint.addedAt()).isEmpty()));
    }
}
