package io.podstall.service;

import io.podstall.model.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongSupplier;

/** How old the engine's conclusions are, and whether that is recent enough to be ready on. */
final class Lag {
    static final Duration LIMIT = Duration.ofSeconds(10);

    private final LongSupplier nanoClock;
    /** On the monotonic clock, so that the lag grows by itself should the event loop stop. */
    private volatile long concludedAt;

    private boolean caughtUp;
    private Instant goal = Instant.MAX;

    Lag(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        this.concludedAt = nanoClock.getAsLong();
    }

    /** May be called from any thread. */
    Duration get() {
        return Duration.ofNanos(nanoClock.getAsLong() - concludedAt);
    }

    /** May be called from any thread. */
    boolean isOverLimit() {
        return get().compareTo(LIMIT) > 0;
    }

    void blind() {
        caughtUp = false;
        goal = Instant.MAX;
    }

    void judgedUntil(Instant judged, Instant now) {
        concludedAt = nanoClock.getAsLong()
                - Duration.between(Times.earliest(judged, now), now).toNanos();
        // Under load the work is never all done. It is enough to have done what was waiting when the trouble ended.
        goal = isOverLimit() ? now : Times.earliest(goal, now);
        caughtUp = !isOverLimit() && (caughtUp || !judged.isBefore(goal));
    }

    boolean isCaughtUp() {
        return caughtUp;
    }
}
