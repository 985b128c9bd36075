package io.podstall.core.repair;

import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;

/**
 * A limit on how often one repair is repeated. Its count is kept in the ledger, under the key.
 *
 * @param waitFrom if known, each attempt waits from this or from the last, twice as long as the one before
 * @param resetAt attempts before this no longer count
 * @param why completes "not before 10:00, …"
 */
public record Pace(String key, int limit, Duration gap, Instant waitFrom, Instant resetAt, String why) {
    private static final Duration ATTEMPTS_KEPT = Duration.ofHours(24);
    private static final int MAX_DOUBLINGS = 8;

    public Pace(String key, int limit, Duration gap, Instant waitFrom, Instant resetAt) {
        this(key, limit, gap, waitFrom, resetAt, "so that it is not repeated too often");
    }

    public Pace because(String reason) {
        return new Pace(key, limit, gap, waitFrom, resetAt, reason);
    }

    public static Pace atMostEvery(String key, Duration gap) {
        return new Pace(key, RepairSettings.UNLIMITED, gap, Times.UNKNOWN, Times.UNKNOWN);
    }

    Instant nextAt(int attempts, Instant last) {
        if (!Times.isKnown(waitFrom)) {
            return attempts == 0 ? Times.UNKNOWN : last.plus(gap);
        }
        return Times.latest(waitFrom, last).plus(gap.multipliedBy(1L << Math.min(attempts, MAX_DOUBLINGS)));
    }

    Duration memory() {
        return Times.isKnown(waitFrom) ? ATTEMPTS_KEPT : gap;
    }
}
