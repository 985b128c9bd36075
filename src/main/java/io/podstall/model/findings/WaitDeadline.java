package io.podstall.model.findings;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * When waiting can no longer help. A finding without this can pass at any time.
 *
 * @param failedAt its last failed try, which must be no earlier than {@code until}; {@link Times#NEVER} if no try could end otherwise
 */
public record WaitDeadline(Instant until, Instant failedAt) implements Fact {
    public static final WaitDeadline NONE = until(Times.UNKNOWN);

    private static final Duration FOR_A_MISSING_OBJECT = Duration.ofSeconds(90);

    public static WaitDeadline until(Instant time) {
        return new WaitDeadline(time, Times.NEVER);
    }

    /** Another controller, or a later step of the deploy, may yet make what the pod refers to. */
    public static WaitDeadline forAMissingObject(Instant since, Instant failedAt) {
        return new WaitDeadline(since.plus(FOR_A_MISSING_OBJECT), failedAt);
    }

    /** A try from before the given moment proves nothing, since the fault may have been repaired since. */
    public boolean isOver(Instant now, Instant triesCountFrom) {
        return !now.isBefore(until) && !failedAt.isBefore(Times.latest(until, triesCountFrom));
    }
}
