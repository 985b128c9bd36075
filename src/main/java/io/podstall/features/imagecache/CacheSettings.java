package io.podstall.features.imagecache;

import io.podstall.core.engine.ModuleSet;
import java.time.Duration;

/**
 * @param pullDeadline kube-fledged's --image-pull-deadline-duration
 * @param refreshFrequency its --image-cache-refresh-frequency; zero if it is off
 * @param retryAfter the wait before the first retry of a cache; it doubles with each of {@code retryAttempts}
 */
public record CacheSettings(Duration pullDeadline, Duration refreshFrequency, Duration retryAfter, int retryAttempts) {
    public static CacheSettings of(ModuleSet values) {
        return new CacheSettings(
                values.get(ImageCacheModule.PULL_DEADLINE),
                values.get(ImageCacheModule.REFRESH_FREQUENCY),
                values.get(ImageCacheModule.RETRY_AFTER),
                values.get(ImageCacheModule.RETRY_ATTEMPTS));
    }
}
