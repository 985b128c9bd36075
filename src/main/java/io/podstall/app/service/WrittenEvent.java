package io.podstall.app.service;

import java.time.Duration;
import java.time.Instant;

/**
 * What the Event of an open finding last said, and when.
 *
 * @param changes how often in a row its advice has changed
 */
record WrittenEvent(int adviceHash, Instant at, int changes) {
    /** Events expire after an hour. */
    private static final Duration RENEW = Duration.ofMinutes(30);

    private static final Duration FIRST_CHANGE = Duration.ofSeconds(5);

    static WrittenEvent first(String advice, Instant now) {
        return new WrittenEvent(advice.hashCode(), now, 0);
    }

    /** Advice can get better, as when an agent names a holder. Each change waits twice as long, since it can also keep changing. */
    boolean isDue(String advice, Instant now) {
        return needsRenewal(now)
                || (advice.hashCode() != adviceHash
                        && !now.isBefore(at.plus(FIRST_CHANGE.multipliedBy(1L << changes))));
    }

    WrittenEvent next(String advice, Instant now) {
        boolean changed = advice.hashCode() != adviceHash;
        int inARow = needsRenewal(now) ? changes : changes + 1;
        return new WrittenEvent(advice.hashCode(), now, changed ? inARow : 0);
    }

    private boolean needsRenewal(Instant now) {
        return !now.isBefore(at.plus(RENEW));
    }
}
