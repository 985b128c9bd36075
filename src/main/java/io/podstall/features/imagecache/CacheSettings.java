package io.podstall.features.imagecache;

import static java.util.Objects.requireNonNullElse;

import io.podstall.core.engine.ModuleSet;
import io.podstall.core.engine.Setting;
import io.podstall.model.objects.CacheController;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * @param pullDeadline kube-fledged's --image-pull-deadline-duration
 * @param refreshFrequency its --image-cache-refresh-frequency; zero if it is off
 * @param maxSurge its --jobs-max-surge; 0 for no limit
 * @param retryAfter the wait before the first retry of a cache; it doubles with each of {@code retryAttempts}
 */
public record CacheSettings(
        Duration pullDeadline, Duration refreshFrequency, int maxSurge, Duration retryAfter, int retryAttempts) {
    /** A flag that cannot be read was set to something. No deadline is of use beyond that of kube-fledged's Jobs. */
    private static final Duration LONGEST_JOB = Duration.ofHours(1);

    /** The settings override the controller's flags, but a shorter deadline would take a working controller for a wedged one. */
    static CacheSettings of(ModuleSet values, @Nullable CacheController ofPod) {
        boolean podWasSeen = ofPod != null;
        CacheController flags = requireNonNullElse(ofPod, CacheController.UNKNOWN);
        Duration deadline = Stream.of(given(ImageCacheModule.PULL_DEADLINE, values), flags.pullDeadline())
                .flatMap(Optional::stream)
                .max(Comparator.naturalOrder())
                .orElse(podWasSeen ? LONGEST_JOB : CacheController.DEFAULT_DEADLINE);
        return new CacheSettings(
                deadline,
                given(ImageCacheModule.REFRESH_FREQUENCY, values)
                        .or(flags::refreshFrequency)
                        .orElse(CacheController.DEFAULT_REFRESH),
                flags.maxSurge(),
                values.get(ImageCacheModule.RETRY_AFTER),
                values.get(ImageCacheModule.RETRY_ATTEMPTS));
    }

    /** For the log. */
    List<String> mismatches(ModuleSet values, CacheController flags) {
        return Stream.of(
                        mismatch(ImageCacheModule.PULL_DEADLINE, values, flags.pullDeadline(), pullDeadline),
                        mismatch(
                                ImageCacheModule.REFRESH_FREQUENCY, values, flags.refreshFrequency(), refreshFrequency))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> mismatch(
            Setting<Duration> setting, ModuleSet values, Optional<Duration> flag, Duration used) {
        Optional<Duration> given = given(setting, values);
        String outcome = "; podstall goes by " + Times.format(used);
        if (flag.isEmpty()) {
            return Optional.of("the flag of kube-fledged's controller that " + setting.path()
                            + " stands for cannot be read" + outcome)
                    .filter(problem -> given.isEmpty());
        }
        return given.filter(own -> !own.equals(flag.get()))
                .map(own -> setting.path() + " is " + Times.format(own) + ", but kube-fledged's controller runs with "
                        + Times.format(flag.get()) + outcome);
    }

    private static Optional<Duration> given(Setting<Duration> setting, ModuleSet values) {
        return Optional.of(values.get(setting)).filter(value -> !value.equals(setting.fallback()));
    }
}
