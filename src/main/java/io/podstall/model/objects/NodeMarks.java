package io.podstall.model.objects;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What podstall has put on a node. Each is null if the node does not have it. */
public record NodeMarks(
        @Nullable UnfitTaint taint, @Nullable UnfitCondition condition) {
    public static final NodeMarks NONE = new NodeMarks(null, null);

    /** @param byHand it is from {@code podstall repair}, and so does not depend on the repair's mode */
    public record UnfitTaint(Instant addedAt, boolean byHand) {
        public static final String BY_HAND = "manual";
    }

    public record UnfitCondition(boolean isTrue, Instant changedAt, Instant heartbeatAt) {}

    public boolean isTainted() {
        return taint != null;
    }

    public boolean isMarked() {
        return condition != null && condition.isTrue();
    }

    public boolean sayUnfit() {
        return isTainted() || isMarked();
    }
}
