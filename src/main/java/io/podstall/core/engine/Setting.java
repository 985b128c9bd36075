package io.podstall.core.engine;

import java.time.Duration;

/** A key of the configuration file, such as {@code detect.orphanAfter}. A module's holds a Duration, an Integer or a Boolean. */
public record Setting<T>(String path, Class<T> type, T fallback) {
    public static Setting<Duration> duration(String path, Duration fallback) {
        return new Setting<>(path, Duration.class, fallback);
    }
}
