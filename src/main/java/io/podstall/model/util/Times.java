package io.podstall.model.util;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Instants that an object may lack. */
public final class Times {
    /** Stands for a time that was not given. It precedes every real one, so {@link #latest} ignores it. */
    public static final Instant UNKNOWN = Instant.EPOCH;

    /** A deadline that does not come. It follows every real time, so {@link #earliest} ignores it. */
    public static final Instant NEVER = Instant.MAX;

    private Times() {}

    public static boolean isKnown(Instant time) {
        return time.isAfter(UNKNOWN);
    }

    public static Instant latest(Instant first, Instant... others) {
        Instant latest = first;
        for (Instant other : others) {
            if (other.isAfter(latest)) {
                latest = other;
            }
        }
        return latest;
    }

    public static Instant earliest(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    public static Instant orElse(Instant time, Instant fallback) {
        return isKnown(time) ? time : fallback;
    }

    /** RFC 3339, to the second. */
    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** The two largest units, as in {@code 3m20s} or {@code 2d4h}. */
    public static String format(Duration duration) {
        long seconds = Math.max(0, duration.toSeconds());
        if (seconds < 60) {
            return seconds + "s";
        }
        if (seconds < 3600) {
            return units(seconds / 60, "m", seconds % 60, "s");
        }
        if (seconds < 86_400) {
            return units(seconds / 3600, "h", seconds % 3600 / 60, "m");
        }
        return units(seconds / 86_400, "d", seconds % 86_400 / 3600, "h");
    }

    private static String units(long large, String largeUnit, long small, String smallUnit) {
        return large + largeUnit + (small == 0 ? "" : small + smallUnit);
    }

    /** True too if the clock has been set back past the start, so that a wrong clock freezes nothing. */
    public static boolean hasElapsed(Duration wait, Instant start, Instant now) {
        return now.isBefore(start) || Duration.between(start, now).compareTo(wait) >= 0;
    }
}
