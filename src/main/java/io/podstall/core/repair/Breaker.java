package io.podstall.core.repair;

import io.podstall.model.findings.RefusalReason;
import java.util.Optional;

/** Trouble on many nodes at once has one cause, which no repair of single pods or nodes fixes. */
public record Breaker(boolean nodesKnown, int notReady, int nodes) {
    public static final Breaker UNKNOWN = new Breaker(false, 0, 0);

    /** 20%, rounded up. */
    public static int fifthOf(int count) {
        return (count + 4) / 5;
    }

    public boolean isOpen() {
        return notReady > fifthOf(nodes);
    }

    Optional<Plan.Decline> objection() {
        if (!nodesKnown) {
            return Optional.of(new Plan.Decline(
                    RefusalReason.NODES_UNKNOWN, "nodes are not examined, so the breaker cannot be judged"));
        }
        return isOpen()
                ? Optional.of(new Plan.Decline(
                        RefusalReason.BREAKER_OPEN, notReady + " of " + nodes + " nodes are not Ready"))
                : Optional.empty();
    }
}
