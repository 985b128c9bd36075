package io.podstall.imagecache;

import java.time.Duration;

/**
 * @param pullDeadline kube-fledged's --image-pull-deadline-duration
 * @param refreshFrequency its --image-cache-refresh-frequency; zero if it is off
 */
public record CacheSettings(Duration pullDeadline, Duration refreshFrequency) {
    public static final CacheSettings DEFAULTS = new CacheSettings(Duration.ofMinutes(5));

    public CacheSettings(Duration pullDeadline) {
        this(pullDeadline, Duration.ofMinutes(15));
    }
}
