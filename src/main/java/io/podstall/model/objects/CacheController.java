package io.podstall.model.objects;

import java.time.Duration;
import java.util.Optional;

/**
 * The flags of kube-fledged's controller. A duration is empty if its flag cannot be read, as when it names a variable.
 *
 * @param maxSurge how many unfinished jobs stop its queue; 0 for no limit
 */
public record CacheController(Optional<Duration> pullDeadline, Optional<Duration> refreshFrequency, int maxSurge) {
    public static final Duration DEFAULT_DEADLINE = Duration.ofMinutes(5);
    public static final Duration DEFAULT_REFRESH = Duration.ofMinutes(15);
    public static final CacheController UNKNOWN = new CacheController(Optional.empty(), Optional.empty(), 0);
}
