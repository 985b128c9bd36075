package io.podstall.model.findings;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When waiting can no longer help. A finding without this can pass at any time.
 *
 * @param failedAt its last failed try; {@link Times#NEVER} if no try could end otherwise
 * @param retriesWithin the longest pause between tries, where a try can fail unseen; otherwise null
 */
public record WaitDeadline(
        Instant until, Instant failedAt, @Nullable Duration retriesWithin) implements Fact {
    public static final WaitDeadline NONE = new WaitDeadline(Times.UNKNOWN, Times.NEVER);

    private static final Duration FOR_A_MISSING_OBJECT = Duration.ofSeconds(90);

    /** A wait is mostly begun a moment after the first try has failed. */
    private static final Duration JUST_BEFORE = Duration.ofSeconds(20);

    /** For tries that are all seen. The last must be no earlier than {@code until}. */
    public WaitDeadline(Instant until, Instant failedAt) {
        this(until, failedAt, null);
    }

    /** Another controller, or a later step of the deploy, may yet make what the pod refers to. */
    public static WaitDeadline forAMissingObject(Instant since, Instant failedAt) {
        return new WaitDeadline(since.plus(FOR_A_MISSING_OBJECT), failedAt);
    }

    /** A try from before the wait proves nothing, since the fault may have been repaired since. */
    public boolean isOver(Instant now, Instant waitBeganAt) {
        if (now.isBefore(until)) {
            return false;
        }
        return retriesWithin == null
                ? !failedAt.isBefore(Times.latest(until, waitBeganAt.minus(JUST_BEFORE)))
                : !failedAt.isBefore(waitBeganAt) || !now.isBefore(waitBeganAt.plus(retriesWithin));
    }
}
