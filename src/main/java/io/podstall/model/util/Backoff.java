package io.podstall.model.util;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Delays that double up to a cap, each shortened at random so that clients do not return in step. */
public final class Backoff {
    /** A server cannot keep podstall away for longer than this at a time. */
    private static final Duration MAX_RETRY_AFTER = Duration.ofMinutes(5);

    private final Duration first;
    private final Duration cap;
    private int failures;

    public Backoff(Duration first, Duration cap) {
        this.first = first;
        this.cap = cap;
    }

    /** The delay after one more failure, and no shorter than the server asked for. */
    public Duration next(Duration retryAfter) {
        long ceiling = Math.min(cap.toMillis(), first.toMillis() << Math.min(failures++, 20));
        Duration own = Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
        return Collections.max(List.of(own, Collections.min(List.of(retryAfter, MAX_RETRY_AFTER))));
    }

    public int failures() {
        return failures;
    }

    public void reset() {
        failures = 0;
    }
}
